#include "formats/descriptor.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/recording/recording_reader.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "fuzz/decoding.h"
#include "fuzz/harness.h"

#include <nlohmann/json.hpp>
#include <sys/mman.h>

#include <sstream>

namespace tidemark::fuzz {
namespace {

/// For the readers that take a path.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) {
        require(write(m_file.get(), bytes.data(), bytes.size()) == std::ssize(bytes), "the harness can write");
    }

    std::string path() const { return fmt::format("/proc/self/fd/{}", m_file.get()); }

private:
    Descriptor m_file{memfd_create("fuzz", MFD_CLOEXEC)};
};

void checkSettings(const Json& json) {
    const auto parsed = parseScenario(json, "folder");
    if (!parsed) {
        require(!parsed.error().empty(), "a refused scenario has an error");
        return;
    }
    const Scenario& scenario = parsed->scenario;
    require(recordedInputNames(scenarioToRecord(json, scenario)).has_value(), "a valid scenario can be recorded");
    RawBatch batch;
    for (const std::string& record : scenario.inputs.front().source.inlineRecords)
        batch.add({.text = record});
    checkDecoding(scenario, batch);
}

void checkScenarioFile(Input input) {
    const MemoryFile file(input.rest());
    isScenarioFile(file.path());
    if (const Expected<Json> json = parseJson(input.rest())) {
        require(parseJson(toJsonText(*json, 2)) == *json, "saved JSON is read back");
        checkSettings(*json);
    }
}

/// A scenario, then parts that each hold a line with a path, and its value.
void checkEdits(Input input) {
    // Each unknown key costs a slow search for the one that was meant.
    constexpr std::size_t kMostParts = 4;
    std::vector<std::string_view> parts = input.parts();
    parts.resize(std::min(parts.size(), kMostParts));
    Json json = parseJson(parts.front()).value_or(Json::object());
    for (const std::string_view part : std::span(parts).subspan(1)) {
        Input edit(part);
        const std::string_view path = edit.line();
        const std::string before = toJsonText(json);
        require(setSetting(json, path, edit.rest()) || toJsonText(json) == before, "a refused edit changes nothing");
    }
    checkSettings(json);
}

RawBatch replay(const std::string& bytes, std::size_t inputCount, bool skipsFirstInput) {
    std::istringstream first(bytes);
    RecordingSurvey survey(first);
    while (survey.advance() == true) {
    }
    std::vector<std::optional<InputId>> inputs;
    for (std::size_t index = 0; index < inputCount; ++index)
        inputs.push_back(index == 0 && skipsFirstInput ? std::nullopt : std::optional(static_cast<InputId>(index)));
    std::istringstream second(bytes);
    RecordingReader reader(second, inputs, survey.triggers());
    RawBatch batch;
    while (reader.read(batch) == true) {
    }
    return batch;
}

void checkRecording(const std::string& bytes) {
    const MemoryFile file(bytes);
    const Expected<Json> json = loadReplayScenario(file.path());
    if (!json)
        return;
    require(isRecordingFile(file.path()), "what opens as a recording is known as one");
    const std::size_t inputCount = json->at("inputs").size();
    const RawBatch batch = replay(bytes, inputCount, false);
    const std::vector<std::string> whole = describeRecords(batch);
    const std::vector<std::string> cut = describeRecords(replay(bytes.substr(0, bytes.size() - 1), inputCount, false));
    require(cut.size() <= whole.size() && whole.size() - cut.size() <= 1 &&
                std::equal(cut.begin(), cut.end(), whole.begin()),
            "a recording that is cut short keeps its whole records");
    require(replay(bytes, inputCount, true).size() <= batch.size(), "leaving an input out adds no record");
    if (const auto parsed = parseScenario(*json, {}))
        checkDecoding(parsed->scenario, batch);
}

void checkRecordingBytes(Input input) {
    checkRecording(std::string(input.rest()));
}

/// Each part is a frame's kind and payload, and gets a checksum that passes.
void checkRecordingFrames(Input input) {
    std::string bytes = fmt::format("{}{}\n", kRecordingMagic, kRecordingVersion);
    for (const std::string_view part : input.parts()) {
        if (!part.empty())
            appendFrame(bytes, static_cast<FrameKind>(part.front()), part.substr(1));
    }
    checkRecording(bytes);
}

} // namespace

std::span<const Parser> documents() {
    static const std::vector<Parser> kParsers{
        {'s', checkScenarioFile}, {'e', checkEdits}, {'r', checkRecordingBytes}, {'f', checkRecordingFrames}};
    return kParsers;
}

} // namespace tidemark::fuzz
