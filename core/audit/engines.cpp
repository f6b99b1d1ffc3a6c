#include "audit/engines.h"

#include "analysis/fix_trial.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/parallel.h"
#include "model/text.h"
#include "model/time_text.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

std::string reasonOf(const Policy& policy) {
    const Duration tick = policy.watermark.interval;
    switch (policy.engine.type) {
    case EngineType::Tidemark:
    case EngineType::Flink:
        return "the slowest partition sets the watermark, " +
               (tick > kZeroDuration ? "every " + describeDuration(tick) : "after each event");
    case EngineType::FlinkSql:
        return "as Flink, but its watermark is 1 ms ahead";
    case EngineType::Spark:
        return fmt::format("the newest event of any partition sets the watermark, with a batch every {}",
                           describeDuration(policy.engine.batchInterval));
    case EngineType::KafkaStreams:
        return "each task has its own stream time";
    }
    return {};
}

void countByTask(const RunCopy& run, const Progress& progress, EngineOutcome& outcome) {
    std::map<TaskId, std::int64_t> drops;
    // The metric counts an event once for each window that refuses it.
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        const LossReason& reason = run.log.whyLost(seq);
        drops[reason.task] += std::max<std::int64_t>(reason.refusals, 1);
    });
    for (const auto& [task, count] : drops)
        outcome.dropsByTask.emplace_back(
            task == kNoTask ? "no task" : run.rules.partitionLabel(task, run.journal.names()), count);
    if (const auto backlog = run.policy().engine.repartition > 0 ? tryAsBacklog(run, progress) : std::nullopt)
        outcome.lostCatchingUp = backlog->counts.lost();
}

std::optional<RunCopy> runUnder(const RunCopy& run, const Progress& progress, EngineOutcome& outcome) {
    const std::string name(traitsOf(outcome.engine).name);
    Json json = sourceOf(run.scenario);
    std::ignore = setSetting(json, kEngineKey, name);
    const SettingScope scope(json);
    for (const Setting& setting : allSettings()) {
        if (scope.given(setting) != nullptr && scope.givenText(setting) != scope.defaultOf(setting) &&
            !scope.engineLacking(setting).empty())
            outcome.ignored.emplace_back(setting.key);
    }
    std::optional<RunCopy> trial = outcome.engine == run.policy().engine.type
                                       ? run
                                       : tryFix(run, {"", {{std::string(kEngineKey), name}}}, progress);
    if (!trial) {
        const auto parsed = parseScenario(json, {});
        outcome.obstacle = parsed ? "the run meets one of the scenario's limits" : describe(parsed.error().front());
        return trial;
    }
    outcome.counts = trial->counts;
    outcome.timeToFirst = trial->meanWait();
    outcome.reason = trial->usesEventTime() ? reasonOf(trial->policy()) : "in processing time, nothing is late";
    if (!trial->tasksByKey.empty())
        countByTask(*trial, progress, outcome);
    return trial;
}

} // namespace

std::string EngineOutcome::remarks() const {
    constexpr std::size_t kMostTasks = 12;
    std::vector<std::string> sentences;
    std::vector<std::string> tasks;
    for (const auto& [task, count] : std::span(dropsByTask).first(std::min(dropsByTask.size(), kMostTasks)))
        tasks.push_back(fmt::format("{} in {}", formatCount(count), abridged(task, 60)));
    if (!tasks.empty())
        sentences.push_back(fmt::format("Dropped by task: {}{}.", fmt::join(tasks, ", "),
                                        dropsByTask.size() > kMostTasks ? " and more" : ""));
    if (lostCatchingUp)
        sentences.push_back(fmt::format("It loses {} while keeping up, and an estimated {} while catching up.",
                                        formatCount(counts.lost()), formatCount(*lostCatchingUp)));
    if (!ignored.empty())
        sentences.push_back(fmt::format("It ignores {}.", fmt::join(ignored, ", ")));
    return fmt::to_string(fmt::join(sentences, " "));
}

std::string EngineComparison::nameOf(const RunCopy& run, const EngineDifference& event) {
    const Event facts = run.journal.event(event.seq);
    return fmt::format("#{}{}, with a delay of {}", event.seq,
                       run.scenario.groupBy.empty() ? ""
                                                    : " of " + abridged(run.journal.names().keyLabel(facts.key), 60),
                       describeDuration(elapsed(facts.time, facts.arrival)));
}

std::string EngineComparison::fateOf(const EngineDifference& event, std::size_t engine) {
    const std::optional<Fate> fate = event.fates[engine];
    if (!fate || event.shortfalls[engine] < kZeroDuration)
        return fate ? labelOf(*fate) : "–";
    return fmt::format("{}, by {}", labelOf(*fate), describeDuration(event.shortfalls[engine]));
}

std::optional<EngineComparison> compareEngines(const RunCopy& run, const Progress& progress) {
    EngineComparison comparison;
    for (const EngineTraits& engine : allEngines()) {
        if (engine.type != EngineType::Tidemark)
            comparison.engines.push_back({engine.type});
    }
    std::vector<std::optional<RunCopy>> trials(comparison.engines.size());
    forEachInParallel(trials.size(),
                      [&](std::size_t index) { trials[index] = runUnder(run, progress, comparison.engines[index]); });
    if (!progress(1))
        return std::nullopt;
    std::vector<Seq> troubled;
    for (const std::optional<RunCopy>& trial : trials) {
        if (trial)
            trial->forEach(trial->log.lostEvents(), [&](Seq seq) { troubled.push_back(seq); });
    }
    std::ranges::sort(troubled);
    troubled.erase(std::unique(troubled.begin(), troubled.end()), troubled.end());
    for (const Seq seq : troubled) {
        EngineDifference event{seq};
        std::optional<Fate> first;
        bool differs = false;
        for (const std::optional<RunCopy>& trial : trials) {
            const std::optional<Fate> fate =
                event.fates.emplace_back(trial ? std::optional(trial->log.fate(seq)) : std::nullopt);
            const bool isLate = fate && isLost(*fate) && trial->log.whyLost(seq).dependsOnWatermark();
            event.shortfalls.push_back(isLate ? trial->log.whyLost(seq).shortfall() : Duration(-1));
            differs = differs || (fate && first && fate != first);
            first = first ? first : fate;
        }
        if (differs)
            comparison.events.push_back(std::move(event));
    }
    return comparison;
}

} // namespace tidemark
