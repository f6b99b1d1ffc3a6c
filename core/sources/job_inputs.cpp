#include "sources/job_inputs.h"

#include "formats/recording/recorded_scenario.h"
#include "formats/records/input_decoder.h"
#include "formats/rows/table_format.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/text.h"
#include "model/time_text.h"
#include "sources/files/file_source.h"
#include "sources/made_up/made_up_table.h"
#include "sources/table_connectors.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// The first records of a file, and the format that they show.
struct FileStart {
    RawBatch records;
    RecordFormat format = RecordFormat::Guess;

    bool isDump() const { return records.size() > 0 && records[0].envelope.partition; }
};

/// What is wrong with the file is said when it is read.
FileStart startOfFile(const InputSettings& input) {
    FileStart start;
    const Expected<std::unique_ptr<FileSource>> file = FileSource::open(input, 0);
    while (file && start.records.empty() && (*file)->read(start.records) == ReadState::More) {
    }
    start.format = file ? (*file)->format() : RecordFormat::Guess;
    return start;
}

/// The table's columns that none of the records has as a field.
std::vector<std::string> absentColumns(const TablePlan& table, const RawBatch& records) {
    std::vector<std::string> absent;
    for (const Column& column : table.physical)
        absent.push_back(column.name);
    FieldReader reader;
    for (std::size_t index = 0; index < records.size() && !absent.empty(); ++index) {
        if (reader.read(records, index))
            std::erase_if(absent,
                          [&](const std::string& name) { return reader.find(name).kind != FieldKind::Missing; });
    }
    return absent;
}

class InputCompleter {
public:
    InputCompleter(Json& scenario, const TableChoices& choices) : m_scenario(scenario), m_choices(choices) {}

    Expected<void> complete(const InputSettings& input, std::size_t index) {
        m_index = index;
        const SourceSettings& source = input.source;
        std::error_code ignored;
        const bool isStored = source.type == InputType::File && !source.isStandardInput() &&
                              !std::filesystem::is_other(source.path, ignored);
        const FileStart start = isStored ? startOfFile(input) : FileStart();
        if (start.isDump()) {
            m_firstDumped = isFinite(m_firstDumped) ? m_firstDumped : start.records[0].envelope.timestamp;
            suggest("partition_field", "$partition");
            if (isFinite(start.records[0].envelope.timestamp) && !source.sort && !source.follow)
                suggest("merge_partitions", "true");
        } else if (start.records.size() > 0 && !tableOf(input).name.empty()) {
            chooseReading(input, start);
        }
        return listPartitions(input, start);
    }

    /// Made-up rows start with the dumps beside them, so that the two can meet.
    void pace(const InputSettings& input, std::size_t index) {
        m_index = index;
        if (isFinite(m_firstDumped))
            suggest("start", formatIso(m_firstDumped));
        if (m_scenario["inputs"][index].contains("rate"))
            return;
        const Json pace = generatorForJob(*input.source.job);
        for (const auto& setting : pace.items())
            m_scenario["inputs"][index].emplace(setting.key(), Json(setting.value()));
    }

    std::vector<std::string> warnings;

private:
    void suggest(const std::string& key, std::string_view value) {
        if (!m_scenario["inputs"][m_index].contains(key))
            std::ignore = setSetting(m_scenario, fmt::format("{}.{}", inputPath(m_index), key), value);
    }

    /// Each line is a message in the table's format, unless the file has its own way to name its fields.
    void chooseReading(const InputSettings& input, const FileStart& start) {
        const TablePlan& table = tableOf(input);
        const std::vector<std::string> absent = absentColumns(table, start.records);
        const bool isJson = start.format == RecordFormat::JsonLines || start.format == RecordFormat::Json;
        const bool isOfLines = table.format() == "csv" || table.format() == "raw";
        const bool namesColumns = absent.size() < table.physical.size();
        if (isOfLines && !namesColumns) {
            suggest("format", "jsonl");
        } else if (start.format == RecordFormat::Prefixed || (isJson && !isOfLines)) {
            if (!namesColumns && table.changes != TableChanges::Inserts)
                return;
        } else if (!table.format().starts_with("debezium") || namesColumns) {
            suggest("read_by", "names");
        }
        if (!absent.empty() && (namesColumns || !isOfLines) && table.changes != TableChanges::Retractions)
            warnings.push_back(fmt::format("table {}: the first records have no field {}, so {} NULL there",
                                           quotedExcerpt(table.name), fmt::join(absent, " or "),
                                           absent.size() == 1 ? "that column is" : "those columns are"));
    }

    Expected<void> listPartitions(const InputSettings& input, const FileStart& start) {
        const auto given = m_choices.partitions.find(input.name);
        const bool isGiven = given != m_choices.partitions.end();
        const TablePlan& table = tableOf(input);
        if (input.source.type == InputType::Kafka || input.source.type == InputType::Recording || table.isLookup) {
            if (isGiven)
                return failure("the table {} takes no number of partitions: {}", input.name,
                               table.isLookup ? "it is looked up" : "its input knows them");
            return {};
        }
        // A subtask without a partition would hold the watermark back, which only a topic can show.
        const bool isDealt = !start.isDump() && input.fields.partitionField.empty() && table.reading.parallelism > 1;
        if (!isGiven && !isDealt)
            return {};
        Envelope envelope{.topic = start.isDump() ? start.records[0].envelope.topic : std::nullopt};
        Json names = Json::array();
        for (std::int64_t number = 0; number < (isGiven ? given->second : table.reading.parallelism); ++number) {
            envelope.partition = number;
            const bool isOfBroker = input.fields.partitionField.empty() || input.fields.usesBrokerPartitions();
            names.push_back(isOfBroker ? partitionNameOf(envelope) : std::to_string(number));
        }
        suggest("partition_field", "$partition");
        m_scenario["inputs"][m_index]["partitions"] = std::move(names);
        return {};
    }

    Json& m_scenario;
    const TableChoices& m_choices;
    std::size_t m_index = 0;
    Timestamp m_firstDumped = kMinusInfinity;
};

} // namespace

Expected<Json> inputForTable(const std::string& table, const std::string& source, const std::filesystem::path& folder) {
    if (source == "made-up")
        return Json{{"name", table}, {"type", "generator"}};
    const bool isRecording = isRecordingFile(source);
    const bool isData = !isRecording && !isScenarioFile(source);
    Expected<Json> owner = isData        ? Json{{"inputs", {{{"path", source}}}}}
                           : isRecording ? loadReplayScenario(source)
                                         : loadScenarioFile(source);
    if (!owner)
        return owner;
    movePaths(*owner, isData ? "" : std::filesystem::path(source).parent_path(), folder);
    const std::size_t count = inputCount(*owner);
    for (std::size_t index = 0; index < count; ++index) {
        Json& input = (*owner)["inputs"][index];
        // A recording finds an input by its name.
        const bool mayBeRenamed = count == 1 && !isRecording && input.is_object();
        if (mayBeRenamed || SettingScope(*owner, index).effective("name") == table) {
            input["name"] = table;
            return input;
        }
    }
    return failure("{} has no input called \"{}\", to stand for that table", source, table);
}

Expected<std::vector<std::string>> completeJobInputs(Json& scenario, const std::filesystem::path& folder,
                                                     const TableChoices& choices) {
    const Expected<JobScript> script = loadJobScript(scenario, folder);
    const auto job = script.and_then(&JobScript::plan);
    if (!job)
        return tl::unexpected(job.error());
    for (const auto& [name, count] : choices.partitions) {
        if (!script->names(name))
            return failure("the job has no table called \"{}\", so that has no partitions", name);
    }
    InputCompleter completer(scenario, choices);
    Json& inputs = scenario["inputs"];
    inputs = inputs.is_null() ? Json::array() : inputs;
    try {
        for (const TablePlan& table : (*job)->tables) {
            const auto isOfTable = [&](const Json& input) {
                return input.contains("name") && input["name"] == table.name;
            };
            if (inputs.is_array() && std::ranges::none_of(inputs, isOfTable))
                inputs.push_back(inputOfConnector(table, choices.makesUpRows, completer.warnings));
        }
    } catch (const ScriptError& error) {
        return tl::unexpected(script->describe(error));
    }
    if (Expected<void> edited = choices.edit(scenario); !edited)
        return tl::unexpected(edited.error());
    // How a file is read decides whether its table's format matters, so none is judged yet.
    Json trial = scenario;
    for (std::size_t index = 0; index < inputCount(trial); ++index)
        std::ignore = setSetting(trial, inputPath(index) + ".read_by", "names");
    const auto parsed = parseScenario(trial, folder);
    for (std::size_t index = 0; parsed && index < parsed->scenario.inputs.size(); ++index) {
        if (Expected<void> done = completer.complete(parsed->scenario.inputs[index], index); !done)
            return tl::unexpected(done.error());
    }
    for (std::size_t index = 0; parsed && index < parsed->scenario.inputs.size(); ++index) {
        if (parsed->scenario.inputs[index].source.type == InputType::Generator)
            completer.pace(parsed->scenario.inputs[index], index);
    }
    return std::move(completer.warnings);
}

Json withScript(Json scenario, std::string script, const std::filesystem::path& folder) {
    // One line that ends like the name of a script would be taken for that.
    const JobScript job{.text = isJobFile(script) ? script + "\n" : std::move(script)};
    scenario[kJobKey] = job.text;
    Json fitted = scenario;
    fitted["inputs"] = Json::array();
    for (const Json& input : scenario.value("inputs", Json::array())) {
        if (input.value("type", "") != "generator" && job.names(input.value("name", "")))
            fitted["inputs"].push_back(input);
    }
    if (!completeJobInputs(fitted, folder, {.makesUpRows = true}))
        return scenario;
    // The order of the inputs says which of two records of one instant comes first.
    const auto placeOf = [known = scenario.value("inputs", Json::array())](const Json& input) {
        return std::find_if(known.begin(), known.end(),
                            [&](const Json& old) { return old.value("name", Json("")) == input["name"]; }) -
               known.begin();
    };
    std::ranges::stable_sort(fitted["inputs"].get_ref<Json::array_t&>(), {}, placeOf);
    return fitted;
}

} // namespace tidemark
