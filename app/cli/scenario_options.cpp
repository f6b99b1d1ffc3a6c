#include "cli/scenario_options.h"

#include "cli/console.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"

#include <unistd.h>

#include <cerrno>

namespace tidemark {
namespace {

/// The settings for `--tumbling 5s`, `--sliding 30s/10s` and the like.
Expected<SettingEdits> windowSettings(const ScenarioOptions& options) {
    const auto split = [](const std::string& text) {
        const std::size_t slash = text.find('/');
        return std::pair(text.substr(0, slash), slash == std::string::npos ? "" : text.substr(slash + 1));
    };
    if (!options.tumbling.empty())
        return SettingEdits{{"window.type", "tumbling"}, {"window.size", options.tumbling}};
    if (!options.session.empty())
        return SettingEdits{{"window.type", "session"}, {"window.gap", options.session}};
    if (!options.counting.empty()) {
        const auto [count, slide] = split(options.counting);
        return SettingEdits{{"window.type", "counting"}, {"window.count", count}, {"window.slide", slide}};
    }
    if (!options.cumulating.empty()) {
        const auto [size, step] = split(options.cumulating);
        if (step.empty())
            return failure("--cumulating {} lacks the step: write SIZE/STEP, such as 1h/10m", options.cumulating);
        return SettingEdits{{"window.type", "cumulating"}, {"window.size", size}, {"window.step", step}};
    }
    if (options.sliding.empty())
        return SettingEdits{};
    const auto [size, slide] = split(options.sliding);
    if (slide.empty())
        return failure("--sliding {} lacks the slide: write SIZE/SLIDE, such as 30s/10s", options.sliding);
    return SettingEdits{{"window.type", "sliding"}, {"window.size", size}, {"window.slide", slide}};
}

Expected<void> applyOptions(const ScenarioOptions& options, Json& json) {
    Expected<SettingEdits> settings = windowSettings(options);
    if (!settings)
        return tl::unexpected(settings.error());
    if (!settings->empty())
        json.erase("window");
    const auto addIfGiven = [&](std::string path, const std::string& value) {
        if (!value.empty())
            settings->emplace_back(std::move(path), value);
    };
    const std::size_t inputs = json.contains("inputs") && json["inputs"].is_array() ? json["inputs"].size() : 0;
    for (std::size_t input = 0; input < inputs; ++input) {
        addIfGiven(fmt::format("inputs[{}].time_field", input), options.timeField);
        addIfGiven(fmt::format("inputs[{}].arrival_field", input), options.arrivalField);
        addIfGiven(fmt::format("inputs[{}].partition_field", input), options.partitionField);
    }
    addIfGiven("time", options.timeField.empty() ? "" : "event");
    addIfGiven("watermark.max_out_of_orderness", options.outOfOrderness);
    addIfGiven("engine.type", options.engine);
    addIfGiven("allowed_lateness", options.lateness);
    if (!options.groupBy.empty())
        json["group_by"] = options.groupBy;
    if (!options.aggregates.empty())
        json["aggregates"] = options.aggregates;
    for (const std::string& setting : options.settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string::npos)
            return failure("--set {} lacks a value: write KEY=VALUE, such as watermark.interval=200ms", setting);
        settings->emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
    }
    return setSettings(json, *settings);
}

tl::unexpected<int> refuse(std::string_view message, int status) {
    printError(message);
    return tl::unexpected(status);
}

} // namespace

tl::expected<LoadedScenario, int> loadScenario(const ScenarioOptions& options) {
    if (options.path != "-" && access(options.path.c_str(), R_OK) != 0)
        return refuse(fmt::format("cannot read {}: {}", options.path, std::generic_category().message(errno)),
                      kCouldNotRun);
    LoadedScenario loaded{.path = options.path};
    const bool isRecording = isRecordingFile(options.path);
    const bool isData = !isRecording && !isScenarioFile(options.path);
    if (isData) {
        loaded.json = {{"inputs", {{{"name", "events"}, {"type", "file"}, {"path", options.path}}}}};
    } else {
        Expected<Json> json = isRecording ? loadReplayScenario(options.path) : loadScenarioFile(options.path);
        if (!json)
            return refuse(json.error().message, isRecording ? kCouldNotRun : kBadUsage);
        loaded.json = std::move(*json);
        loaded.folder = std::filesystem::path(options.path).parent_path();
    }
    if (const Expected<void> applied = applyOptions(options, loaded.json); !applied)
        return refuse(applied.error().message, kBadUsage);
    if (isData && !loaded.json.contains("window"))
        return refuse(options.path + " holds data, not a scenario, so it needs a window: add --tumbling 5s, "
                                     "--sliding 30s/10s, --session 1m or --counting 100",
                      kBadUsage);

    auto parsed = parseScenario(loaded.json, loaded.folder);
    if (!parsed) {
        for (const SettingProblem& problem : parsed.error())
            printError(describe(problem));
        return tl::unexpected<int>(kBadUsage);
    }
    for (const SettingProblem& problem : parsed->warnings)
        printWarning(describe(problem));
    loaded.scenario = std::move(parsed->scenario);
    return loaded;
}

} // namespace tidemark
