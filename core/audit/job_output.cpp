#include "audit/job_output.h"

#include "formats/output/escaping.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/records/field_reader.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"
#include "sources/source.h"

#include <nlohmann/json.hpp>

#include <bit>
#include <thread>

namespace tidemark {
namespace {

constexpr std::size_t kLongBytes = 8;

std::int64_t bigEndian(std::string_view bytes) {
    std::uint64_t number = 0;
    for (const char byte : bytes)
        number = number << 8 | static_cast<unsigned char>(byte);
    return static_cast<std::int64_t>(number);
}

/// Takes the eight bytes at the end of a key, if they are a time in milliseconds before the year 2248.
std::optional<std::int64_t> takeMillis(std::string& key) {
    const std::int64_t millis =
        key.size() < kLongBytes ? -1 : bigEndian(std::string_view(key).substr(key.size() - kLongBytes));
    if (millis < 0 || millis >= std::int64_t{1} << 43)
        return std::nullopt;
    key.resize(key.size() - kLongBytes);
    return millis;
}

/// A value of eight bytes is a long, unless that would be absurdly large: then it is a double.
std::optional<std::string> numberOfValue(std::string_view text) {
    const std::string bytes = unspellBytes(text);
    if (parseNumber(trimmed(text)) || bytes.size() != kLongBytes)
        return parseNumber(trimmed(text)) ? std::optional<std::string>(trimmed(text)) : std::nullopt;
    const std::int64_t number = bigEndian(bytes);
    return (number >> 53) + 1 <= 1 && (number >> 53) + 1 >= 0 ? std::to_string(number)
                                                              : fmt::format("{}", std::bit_cast<double>(number));
}

class OutputTable {
public:
    explicit OutputTable(JobOutput& output) : m_output(output) {}

    void add(const RawBatch& batch, std::size_t index) {
        const RawRecord record = batch[index];
        const Expected<void> readable = m_reader.read(batch, index);
        const bool isKcat = readable && record.envelope.offset && !m_reader.find("tstype").isNull();
        const std::string key(isKcat ? m_reader.find("key").text : record.envelope.key.value_or(""));
        const bool isWindowed = setWindow(key);
        if (!readable && !isWindowed) {
            if (m_unreadable++ == 0)
                m_firstFault = fmt::format("{}: {}", describePlace(record), readable.error().message);
            return;
        }
        if (isWindowed)
            set(kValueColumn, numberOfValue(readable ? m_reader.find(isKcat ? "payload" : "value").text : record.text));
        else if (!isKcat && record.envelope.key)
            set("$key", key);
        for (const Field& field : readable ? m_reader.leaves() : std::vector<Field>()) {
            const bool isOwn = !isKcat || field.name.starts_with("payload.") || (field.name == "key" && !isWindowed);
            if (std::string scratch; isOwn && !field.value.isNull() && !(isWindowed && field.name == "value"))
                set(field.name, std::string(field.value.plainText(scratch)));
        }
        m_output.withdraws.push_back(record.envelope.isTombstone || (readable && isRetraction()));
    }

    void finish() {
        for (JobOutput::Column& column : m_output.columns)
            column.cells.resize(m_output.withdraws.size());
        if (m_unreadable > 0)
            m_output.warnings.push_back(fmt::format("{} of the output could not be read. The first is {}",
                                                    countOf(m_unreadable, "row"), m_firstFault));
    }

private:
    /// As Tidemark and the changelog of Flink write one.
    bool isRetraction() {
        const std::string_view operation = m_reader.find("op").text;
        return operation == "-U" || operation == "-D" || m_reader.find("type").text == "retract";
    }

    void set(const std::string& name, std::optional<std::string> text) {
        constexpr std::size_t kMostColumns = 200;
        if (!text || (m_indexes.size() == kMostColumns && !m_indexes.contains(name)))
            return;
        const auto [entry, isNew] = m_indexes.try_emplace(name, m_indexes.size());
        if (isNew)
            m_output.columns.push_back({name});
        std::vector<std::optional<std::string>>& cells = m_output.columns[entry->second].cells;
        cells.resize(m_output.withdraws.size() + 1);
        cells.back() = std::move(text);
    }

    /// The key is `[key@start/end]`. Or it ends in the window's start, which for a session follows its end.
    bool setWindow(const std::string& text) {
        const std::size_t at = text.rfind('@');
        const std::size_t slash = text.find('/', at);
        if (text.starts_with('[') && text.ends_with(']') && slash != std::string::npos) {
            set(kWindowKeyColumn, text.substr(1, at - 1));
            set(kWindowStartColumn, text.substr(at + 1, slash - at - 1));
            set(kWindowEndColumn, text.substr(slash + 1, text.size() - slash - 2));
            return true;
        }
        std::string key = unspellBytes(text);
        const std::optional<std::int64_t> start = takeMillis(key);
        if (!start)
            return false;
        if (const std::optional<std::int64_t> end = takeMillis(key))
            set(kWindowEndColumn, std::to_string(*end));
        set(kWindowKeyColumn, spellBytes(key));
        set(kWindowStartColumn, std::to_string(*start));
        return true;
    }

    JobOutput& m_output;
    FieldReader m_reader;
    std::map<std::string, std::size_t> m_indexes;
    std::int64_t m_unreadable = 0;
    std::string m_firstFault;
};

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
    table.finish();
    if (output.withdraws.empty())
        return failure("the job's output has no rows{}", output.warnings.empty() ? "" : ": " + output.warnings.back());
    return output;
}

} // namespace tidemark
