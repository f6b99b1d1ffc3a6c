#include "formats/recording/recorded_scenario.h"

#include "formats/recording/recording_reader.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/migration.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace tidemark {
namespace {

/// Keeps the settings that say how to read the records, even those that the input had by its type.
Json replayInput(const Json& scenario, std::size_t index, const std::string& name, const std::string& path) {
    const SettingScope scope(scenario, index);
    Json input{{"name", name}, {"type", "recording"}, {"path", path}};
    for (const Setting& setting : allSettings()) {
        // The recording is the source now, and has the arrival times.
        const std::string key(setting.key);
        if (!setting.isPerInput() || setting.reopens || key.starts_with("arrival_") || !scope.applies(setting))
            continue;
        if (scope.given(setting) != nullptr)
            input[key] = *scope.given(setting);
        else if (scope.defaultOf(setting) != setting.byDefault)
            input[key] = scope.defaultOf(setting);
    }
    return input;
}

Expected<std::string> readRecordedScenario(const std::filesystem::path& recording) {
    std::ifstream file(recording, std::ios::binary);
    if (!file)
        return failure("{}", systemError());
    RecordingSurvey survey(file);
    Expected<bool> more = true;
    while (more == true)
        more = survey.advance();
    return more.map([&](bool) { return survey.scenario(); });
}

} // namespace

bool isRecordingFile(const std::filesystem::path& path) {
    std::error_code error;
    std::string head(kRecordingMagic.size(), '\0');
    return std::filesystem::is_regular_file(path, error) &&
           std::ifstream(path, std::ios::binary).read(head.data(), std::ssize(head)) && head == kRecordingMagic;
}

std::string scenarioToRecord(Json json, const Scenario& scenario) {
    for (std::size_t index = 0; index < scenario.inputs.size(); ++index) {
        Json& input = json["inputs"][index];
        input["name"] = scenario.inputs[index].name;
        // Recordings get shared, and a query may hold a token.
        if (const auto url = input.find("url"); url != input.end() && url->is_string())
            *url = url->get<std::string>().substr(0, url->get<std::string>().find_first_of("?#"));
    }
    if (scenario.policy.job)
        json[kJobKey] = scriptWithoutSecrets(*scenario.policy.job) + "\n";
    return toJsonText(withVersion(json));
}

Expected<std::vector<std::string>> recordedInputNames(std::string_view text) {
    const Expected<Json> json = parseJson(text);
    std::vector<std::string> names;
    for (std::size_t index = 0; json && index < inputCount(*json); ++index)
        names.push_back(SettingScope(*json, index).effective("name"));
    if (names.empty())
        return failure("its scenario is damaged");
    return names;
}

Expected<Json> loadReplayScenario(const std::filesystem::path& recording) {
    const Expected<std::string> text = readRecordedScenario(recording);
    const Expected<std::vector<std::string>> names = text.and_then(recordedInputNames);
    if (!names)
        return failure("cannot read {}: {}", recording.string(), names.error().message);
    const Json recorded = migratedFromFirstRelease(parseJson(*text).value());
    Json replay = recorded;
    if (!hasJob(recorded)) // this default follows the inputs, which change here
        replay["time"] = SettingScope(recorded, 0).effective("time");
    for (std::size_t index = 0; index < names->size(); ++index)
        replay["inputs"][index] = replayInput(recorded, index, (*names)[index], recording.filename());
    return replay;
}

} // namespace tidemark
