#include "audit/job_output.h"

#include "audit/streams_bytes.h"
#include "formats/output/escaping.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/records/field_reader.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"
#include "sources/files/file_list.h"
#include "sources/source.h"

#include <nlohmann/json.hpp>

#include <thread>

namespace tidemark {
namespace {

class OutputTable {
public:
    explicit OutputTable(JobOutput& output) : m_output(output) {}

    void add(const RawBatch& batch, std::size_t index) {
        const RawRecord record = batch[index];
        const Expected<void> readable = m_reader.read(batch, index);
        if (readable && isAboutNoWindow())
            return;
        const bool isKcat = readable && record.envelope.offset && !m_reader.find("tstype").isNull();
        const std::string key(isKcat ? m_reader.find("key").text : record.envelope.key.value_or(""));
        const bool isWindowed = setWindow(key);
        if (!readable && !isWindowed) {
            if (m_output.unreadableRows++ == 0)
                m_firstFault = fmt::format("{}: {}", describePlace(record), readable.error().message);
            return;
        }
        if (isWindowed)
            set(kValueColumn, numberOfValue(readable ? m_reader.find(isKcat ? "payload" : "value").text : record.text));
        else if (!isKcat && record.envelope.key)
            set("$key", key);
        if (readable)
            setFields(isKcat, isWindowed, batch.layout(index) != nullptr);
        m_output.withdraws.push_back(record.envelope.isTombstone || (readable && isRetraction()));
    }

    Expected<void> finish() {
        for (std::size_t index = 0; const WindowedKey& windowed : readWindowedKeys(m_binaryKeys)) {
            const std::size_t row = m_rowsOfBinaryKeys[index++];
            setAt(row, kWindowKeyColumn, windowed.key);
            setAt(row, kWindowStartColumn, std::to_string(windowed.start));
            if (windowed.end)
                setAt(row, kWindowEndColumn, std::to_string(*windowed.end));
        }
        if (m_output.columns.empty())
            m_output.withdraws.clear();
        for (JobOutput::Column& column : m_output.columns)
            column.cells.resize(m_output.withdraws.size());
        if (m_hasTooManyColumns)
            m_output.warnings.push_back(fmt::format("only the first {} columns of the output were read", kMostColumns));
        if (m_output.unreadableRows == 0)
            return {};
        std::string fault = fmt::format("{} of the output could not be read. The first is {}",
                                        countOf(m_output.unreadableRows, "row"), m_firstFault);
        // Otherwise it would pass for a job that wrote nothing.
        if (m_output.isEmpty())
            return failure("{}", fault);
        m_output.warnings.push_back(std::move(fault));
        return {};
    }

private:
    static constexpr std::size_t kMostColumns = 200;

    /// Tidemark and the jobs that it exports also print lost records, and a summary.
    bool isAboutNoWindow() {
        const std::string_view type = m_reader.find("type").text;
        const auto has = [this](std::string_view name) { return !m_reader.find(name).isNull(); };
        if (type == "summary")
            return !has("start") && (has("open_windows") || m_reader.find("detail").text.starts_with("records="));
        return (type == "dropped" || type == "partial" || type == "rejected") && has("seq") && !has("start");
    }

    /// As Tidemark and the changelog of Flink write one.
    bool isRetraction() {
        const std::string_view operation = m_reader.find("op").text;
        return operation == "-U" || operation == "-D" || m_reader.find("type").text == "retract";
    }

    void setFields(bool isKcat, bool isWindowed, bool isCsv) {
        if (m_output.withdraws.empty())
            m_output.isOfTidemark = std::ranges::none_of(std::array{"type", "timing", "cause", "pane"},
                                                         [this](auto name) { return m_reader.find(name).isNull(); });
        for (const Field& field : m_reader.leaves()) {
            const bool isOwn = !isKcat || field.name.starts_with("payload.") || (field.name == "key" && !isWindowed);
            if (!isOwn || field.value.isNull() || (isWindowed && field.name == "value"))
                continue;
            std::string scratch;
            const std::string_view text = field.value.plainText(scratch);
            // Tidemark's CSV keeps a spreadsheet from running text as a formula.
            const bool isGuarded =
                isCsv && m_output.isOfTidemark && text.starts_with('\'') && csvCell(text.substr(1)) == csvCell(text);
            set(field.name, std::string(text.substr(isGuarded ? 1 : 0)));
        }
    }

    void set(const std::string& name, std::optional<std::string> text) {
        if (text)
            setAt(m_output.withdraws.size(), name, std::move(*text));
    }

    void setAt(std::size_t row, const std::string& name, std::string text) {
        if (m_indexes.size() == kMostColumns && !m_indexes.contains(name)) {
            m_hasTooManyColumns = true;
            return;
        }
        const auto [entry, isNew] = m_indexes.try_emplace(name, m_indexes.size());
        if (isNew)
            m_output.columns.push_back({name});
        std::vector<std::optional<std::string>>& cells = m_output.columns[entry->second].cells;
        cells.resize(std::max(cells.size(), row + 1));
        // A header may have a name twice.
        if (cells[row])
            setAt(row, name + "_2", std::move(text));
        else
            cells[row] = std::move(text);
    }

    /// The key is `[key@start/end]`, or the bytes of a windowed key.
    bool setWindow(const std::string& text) {
        const std::size_t at = text.rfind('@');
        const std::size_t slash = text.find('/', at);
        if (text.starts_with('[') && text.ends_with(']') && slash != std::string::npos) {
            set(kWindowKeyColumn, text.substr(1, at - 1));
            set(kWindowStartColumn, text.substr(at + 1, slash - at - 1));
            set(kWindowEndColumn, text.substr(slash + 1, text.size() - slash - 2));
            return true;
        }
        std::string bytes = unspellBytes(text);
        if (!isWindowedKey(bytes))
            return false;
        m_binaryKeys.push_back(std::move(bytes));
        m_rowsOfBinaryKeys.push_back(m_output.withdraws.size());
        return true;
    }

    JobOutput& m_output;
    FieldReader m_reader;
    std::map<std::string, std::size_t> m_indexes;
    bool m_hasTooManyColumns = false;
    std::vector<std::string> m_binaryKeys;
    std::vector<std::size_t> m_rowsOfBinaryKeys;
    std::string m_firstFault;
};

/// A sink that has written nothing leaves its folder empty, but for files of its own such as `_SUCCESS`.
bool isFolderWithoutData(const SourceSettings& source) {
    std::error_code error;
    if (source.type != InputType::File || !std::filesystem::is_directory(source.path, error))
        return false;
    std::filesystem::recursive_directory_iterator entry(source.path, error);
    for (; !error && entry != end(entry); entry.increment(error)) {
        if (isSkippedName(entry->path().filename().string()))
            entry.disable_recursion_pending();
        else if (!entry->is_directory(error))
            return false;
    }
    return !error;
}

/// A topic is read from its start to its present end, unless the input says otherwise.
InputSettings withAnEnd(const InputSettings& given) {
    InputSettings input = given;
    NetworkSettings& network = input.source.network;
    if (input.source.type == InputType::Kafka && !network.until) {
        network.until = TopicPlace();
        if (network.from == TopicPlace())
            network.from = {TopicPlace::Kind::Earliest};
    }
    return input;
}

} // namespace

const JobOutput::Column* JobOutput::find(const std::string& column) const {
    const auto found = std::ranges::find(columns, column, &Column::name);
    return found == columns.end() ? nullptr : &*found;
}

Expected<InputSettings> inputOfOutput(const std::filesystem::path& path) {
    if (!isRecordingFile(path) && !isScenarioFile(path))
        return InputSettings{.name = "output", .source = {.path = path.string()}};
    return (isRecordingFile(path) ? loadReplayScenario : loadScenarioFile)(path).and_then(
        [&](const Json& json) -> Expected<InputSettings> {
            // Only its input counts, so it needs no window.
            const Json inputs = json.is_object() ? json.value("inputs", Json()) : Json();
            const auto parsed = parseScenario({{"inputs", inputs}, {"window", {{"size", "1s"}}}}, path.parent_path());
            if (!parsed)
                return failure("{}: {}", path.string(), describe(parsed.error().front()));
            return parsed->scenario.inputs.front();
        });
}

Expected<JobOutput> readJobOutput(const InputSettings& given, const Progress& progress) {
    constexpr std::size_t kMostRows = 20'000'000;
    const InputSettings input = withAnEnd(given);
    const SourceSettings& source = input.source;
    if (source.isLive() && !source.isStandardInput())
        return failure("the job's output has no end: save it to a file, or record it");
    JobOutput output{source.type == InputType::Kafka ? source.network.topics.front()
                                                     : std::filesystem::path(source.path).filename().string()};
    if (isFolderWithoutData(source))
        return output;
    const Expected<std::unique_ptr<Source>> opened = openSource(input, 0);
    Expected<ReadState> state = opened.map([](const auto&) { return ReadState::More; });
    OutputTable table(output);
    const auto deadline = std::chrono::steady_clock::now() + source.network.connectTimeout;
    for (RawBatch batch; state && *state != ReadState::Ended; batch.clear()) {
        state = (*opened)->read(batch);
        for (std::size_t index = 0; index < batch.size(); ++index)
            table.add(batch, index);
        if (!progress((*opened)->progress().value_or(0)))
            return failure("cancelled");
        if (output.withdraws.size() > kMostRows)
            return failure("the job's output has over 20 million rows");
        const SourceStatus status = (*opened)->status();
        if (source.network.connectTimeout > kZeroDuration && !status.hasBeenLive &&
            std::chrono::steady_clock::now() > deadline)
            return failure("cannot read the job's output: {}", status.detail.empty() ? "no answer" : status.detail);
        if (state == ReadState::Waiting)
            std::this_thread::sleep_for(5 * kMillisecond);
    }
    if (!state)
        return tl::unexpected(state.error());
    output.warnings = (*opened)->takeWarnings();
    if (const Expected<void> finished = table.finish(); !finished)
        return tl::unexpected(finished.error());
    return output;
}

} // namespace tidemark
