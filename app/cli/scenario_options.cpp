#include "cli/scenario_options.h"

#include "cli/console.h"
#include "formats/recording/recorded_scenario.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "model/text.h"
#include "sources/change_log_proposal.h"
#include "sources/job_inputs.h"
#include "sources/table_connectors.h"

#include <unistd.h>

#include <cerrno>
#include <cmath>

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
    addIfGiven("time", options.timeField.empty() || hasJob(json) ? "" : "event");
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
    printErrorLines(message);
    return tl::unexpected(status);
}

Expected<std::pair<std::string, std::string>> splitAtTable(std::string_view option, const std::string& text,
                                                           std::string_view example) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos || equals + 1 == text.size())
        return failure("{} {} needs a table and a value, such as orders={}", option, text, example);
    return std::pair(text.substr(0, equals), text.substr(equals + 1));
}

Expected<void> addTableInputs(const ScenarioOptions& options, LoadedScenario& loaded) {
    for (const std::string& text : options.tableInputs) {
        const Expected<Json> input = splitAtTable("--input", text, "orders.jsonl").and_then([&](const auto& given) {
            return inputForTable(given.first, given.second, loaded.folder);
        });
        if (!input)
            return tl::unexpected(input.error());
        Json& inputs = loaded.json["inputs"];
        if (!inputs.is_array())
            inputs = Json::array();
        const auto same = std::find_if(inputs.begin(), inputs.end(), [&](const Json& other) {
            return other.contains("name") && other["name"] == (*input)["name"];
        });
        (same == inputs.end() ? inputs.emplace_back() : *same) = *input;
    }
    return {};
}

Expected<void> completeJob(const ScenarioOptions& options, LoadedScenario& loaded) {
    constexpr std::int64_t kMostPartitions = 100'000;
    TableChoices choices{.makesUpRows = options.makesUpRows};
    for (const std::string& text : options.tablePartitions) {
        const auto given = splitAtTable("--partitions", text, "3");
        const double count = given ? parseNumber(given->second).value_or(0) : 0;
        if (count < 1 || count > kMostPartitions || count != std::floor(count))
            return failure("--partitions {} needs a table and a number from 1 to {}, such as orders=3", text,
                           formatCount(kMostPartitions));
        choices.partitions[given->first] = static_cast<std::int64_t>(count);
    }
    choices.edit = [&](Json& json) { return applyOptions(options, json); };
    return addTableInputs(options, loaded)
        .and_then([&] { return completeJobInputs(loaded.json, loaded.folder, choices); })
        .map([](const std::vector<std::string>& warnings) { std::ranges::for_each(warnings, printWarning); });
}

} // namespace

tl::expected<LoadedScenario, int> loadDocument(const std::string& path) {
    if (path != "-" && access(path.c_str(), R_OK) != 0)
        return refuse(fmt::format("cannot read {}: {}", path, std::generic_category().message(errno)), kCouldNotRun);
    LoadedScenario loaded{.path = path};
    const bool isRecording = isRecordingFile(path);
    if (isJobFile(path) && !isRecording) {
        loaded.json = {{kJobKey, path}};
    } else if (isRecording || isScenarioFile(path)) {
        Expected<Json> json = isRecording ? loadReplayScenario(path) : loadScenarioFile(path);
        if (!json)
            return refuse(json.error().message, isRecording ? kCouldNotRun : kBadUsage);
        loaded.json = std::move(*json);
        loaded.folder = std::filesystem::path(path).parent_path();
    } else {
        loaded.json = {{"inputs", {{{"name", "events"}, {"type", "file"}, {"path", path}}}}};
        loaded.isData = true;
    }
    return loaded;
}

tl::expected<LoadedScenario, int> loadScenario(const ScenarioOptions& options, std::string_view refusingCommand) {
    tl::expected<LoadedScenario, int> document = loadDocument(options.path);
    if (!document)
        return document;
    LoadedScenario& loaded = *document;
    const bool isJob = hasJob(loaded.json);
    if (!isJob && (!options.tableInputs.empty() || !options.tablePartitions.empty() || options.makesUpRows))
        return refuse(options.path + " is no job, so it has no tables for --input, --partitions or --made-up",
                      kBadUsage);
    if (const Expected<void> applied = isJob ? completeJob(options, loaded) : applyOptions(options, loaded.json);
        !applied)
        return refuse(applied.error().message, kBadUsage);
    if (hasJob(loaded.json) && !refusingCommand.empty())
        return refuse(fmt::format("{} does not work on a job: use doctor, explain or run", refusingCommand), kBadUsage);
    if (const std::optional<ChangeLogJob> job = loaded.isData ? proposeChangeLogJob(options.path) : std::nullopt) {
        printWarning(fmt::format("{} is a change log from {}, so a window would count its updates and deletions as new "
                                 "rows. Save this job as job.sql, and run that with --input {}={}:",
                                 options.path, job->maker, job->table, options.path));
        std::cerr << job->script;
    }
    if (loaded.isData && !loaded.json.contains("window"))
        return refuse(options.path + " holds data, not a scenario, so it needs a window: add --tumbling 5s, "
                                     "--sliding 30s/10s, --session 1m or --counting 100",
                      kBadUsage);

    auto parsed = parseScenario(loaded.json, loaded.folder);
    if (!parsed) {
        for (const SettingProblem& problem : parsed.error())
            printErrorLines(describe(problem));
        return tl::unexpected<int>(kBadUsage);
    }
    for (const SettingProblem& problem : parsed->warnings)
        printWarning(describe(problem));
    loaded.scenario = std::move(parsed->scenario);
    std::ranges::for_each(loaded.scenario.inputs, takePasswordsFromScript);
    return document;
}

} // namespace tidemark
