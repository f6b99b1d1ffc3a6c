#include "analysis/doctor/checks.h"
#include "analysis/phrases.h"
#include "analysis/policy_trial.h"
#include "model/decode_plan.h"
#include "model/round_durations.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

bool waitsForWatermark(const RunCopy& run) {
    return run.usesEventTime() && run.policy().window.isTimed() && run.rules.emission == EmissionRule::AtEnd;
}

bool hasHadWatermark(const RunCopy& run) {
    for (TaskId task = 0; task < run.log.taskCount(); ++task) {
        const SharedLog<WatermarkStep>& steps = run.log.watermarkSteps(task);
        if (steps.beginIndex() < run.log.stepsBy(task, run.until) && isFinite(steps[steps.beginIndex()].value))
            return true;
    }
    return false;
}

bool mostEventsWait(const RunCopy& run, const Waiting& waiting) {
    return 2 * waiting.events > run.counts.of(Fate::OnTime) + run.counts.of(Fate::Late) + run.counts.of(Fate::Partial);
}

/// Makes the finding point at the window that has waited longest.
Suspicion atFirstWaiting(const RunCopy& run, const Waiting& waiting, Suspicion finding) {
    if (isFinite(waiting.first.end)) {
        finding.target =
            WindowRef{waiting.firstKey, waiting.first, run.until.seq, run.journal.names().keyText(waiting.firstKey)};
        finding.time = waiting.first.start;
    }
    return finding;
}

/// The most subtasks that each have a partition, if they are numbered without gaps.
std::int64_t fewestPartitions(const Subtasks& subtasks) {
    std::vector<std::int64_t> byInput(subtasks.size() / subtasks.perInput());
    for (SubtaskId id = 0; id < subtasks.size(); ++id)
        byInput[subtasks.inputOf(id)] += std::ssize(subtasks.partitionsOf(id));
    return std::ranges::min(byInput);
}

Fix parallelismFix(std::int64_t subtasks) {
    return {fmt::format("Read with {}", countOf(subtasks, "subtask")),
            {{"engine.parallelism", std::to_string(subtasks)}}};
}

std::string describeRelease(const RunCopy& run, const Waiting& waiting) {
    const std::string& field = run.policy().watermark.explicitField;
    const auto timeFor = [&](Timestamp end) { return run.times.exact(run.rules.timeToPropose(end)); };
    const bool isOne = waiting.first.end == waiting.lastEnd;
    const bool hasSeveral =
        run.tasksByKey.empty()
            ? hasSeveralPartitions(run.scenario) && (!run.engineTraits().hasBatches || run.scenario.inputs.size() > 1)
            : run.watermarksByTask.size() > 1;
    return fmt::format("{} {} or later{} would release {}.",
                       field.empty() ? "An event dated" : "A record whose " + field + " is", timeFor(waiting.first.end),
                       hasSeveral ? fmt::format(", in each {},", run.engineTraits().partitionWord) : "",
                       !isOne ? fmt::format("the first, and one of {} all of them", timeFor(waiting.lastEnd))
                       : run.counts.openWindows == 1 ? "it"
                                                     : "them");
}

/// What gets results out of a quiet stream, in the run's engine.
void proposeForQuiet(const RunCopy& run, Duration silence, Suspicion& finding) {
    const EngineTraits& engine = run.engineTraits();
    if (engine.hasOutputModes) {
        finding.candidates = {{"Emit each window as it changes", {{"engine.output_mode", "update"}}}};
    } else if (engine.hasClockOptions) {
        Fix& fix =
            finding.candidates.emplace_back(durationFix("idle timeout", "watermark.idle_timeout", roundStep(silence)));
        fix.edits.emplace_back("watermark.idle_mode", "advance");
        if (run.policy().onEnd == OnEnd::Hold && run.hasEnded)
            fix.edits.emplace_back("on_end", "wait");
        return;
    }
    finding.advice = fmt::format(
        "{} heartbeat: an event with the present time, sent to every partition now and then.{}",
        engine.hasOutputModes ? "To keep one result for each window, send a" : "Send a",
        engine.hasWatermarkOptions ? " An idle timeout does not help while all partitions are silent." : "");
}

} // namespace

Duration longSilence(const RunCopy& run, std::size_t partitions) {
    const auto records = static_cast<double>(run.until.seq - run.journal.firstSeq() + 1);
    const Duration length =
        elapsed(run.journal.event(run.journal.firstSeq()).arrival, run.journal.event(run.until.seq).arrival);
    return scaled(length, static_cast<double>(partitions) / records * std::max(1.0, 2 * std::log(records / 3)));
}

std::vector<Fix> idleTimeouts(const RunCopy& run, std::size_t partitions, Duration silence) {
    // A shorter one would take an ordinary pause of the network for silence.
    constexpr Duration kShortestSafe = 10 * kSecond;
    const Duration longest = roundDurationBelow(std::max(silence / 2, kMillisecond));
    Duration timeout = std::min(roundStep(std::max(longSilence(run, partitions), kShortestSafe)), longest);
    std::vector<Fix> fixes;
    for (; timeout <= longest && fixes.size() < 4; timeout = roundStep(4 * timeout)) {
        Fix& fix = fixes.emplace_back(durationFix("idle timeout", "watermark.idle_timeout", timeout));
        if (run.engineTraits().hasClockOptions)
            fix.edits.emplace_back("watermark.idle_mode", "exclude");
    }
    return fixes;
}

std::vector<Suspicion> checkEmptySubtask(const RunCopy& run, const Progress& progress) {
    const bool mayBeEmpty = run.policy().engine.parallelism > 1 || run.scenario.inputs.size() > 1;
    if (run.rules.progress != ProgressRule::Subtasks || !mayBeEmpty || !run.policy().window.isTimed())
        return {};
    // The end of the input may clear the subtasks away, so this looks at them as the last record left them.
    struct Watch : RunObserver {
        void judged(Seq seq, const Event& /*event*/, Fate /*fate*/) override {
            if (seq == last && engine->counts().openWindows > 0)
                subtasks = engine->partitions().subtasks();
        }
        const Engine* engine = nullptr;
        Seq last = 0;
        std::optional<Subtasks> subtasks;
    } watch;
    Replay replay = run.start();
    watch.engine = &replay.engine();
    watch.last = run.until.seq;
    if (!run.finish(replay, watch, progress) || !watch.subtasks || watch.subtasks->emptyOnes().empty())
        return {};
    const Subtasks& subtasks = *watch.subtasks;
    const Duration length = elapsed(run.journal.firstArrival().value(), run.journal.event(run.until.seq).arrival);
    const Duration timeout = run.policy().watermark.idleTimeout;
    if (timeout > kZeroDuration && (length < run.windowLength() || timeout <= std::max(run.windowLength(), kMinute)))
        return {};

    const InputSettings& input = run.scenario.inputs[subtasks.inputOf(subtasks.emptyOnes().front())];
    Suspicion finding{
        {.title = "A subtask has no partition, so nothing can fire",
         .text =
             fmt::format("{}. Flink goes by the lowest watermark of all subtasks, and an empty one never has any.{}",
                         describeEmptySubtasks(run.scenario, subtasks),
                         input.fields.partitionField.empty() ? " If the input has more partitions, set partition_field."
                         : input.fields.partitions.empty() && input.source.type != InputType::Kafka
                             ? " Only the partitions that have a record are known here."
                             : "")}};
    finding.size = run.counts.openWindows;
    finding.holdsBack = run.counts.openWindows > 0;
    finding.isHarmless = true;
    if (const std::int64_t partitions = fewestPartitions(subtasks); partitions > 0)
        finding.candidates = {parallelismFix(partitions)};
    std::ranges::move(idleTimeouts(run, subtasks.size(), length), std::back_inserter(finding.candidates));
    finding.candidates.push_back(parallelismFix(1));
    return {atFirstWaiting(run, run.waiting(), finding)};
}

std::vector<Suspicion> checkSlowResults(const RunCopy& run, const Progress& progress) {
    const WatermarkSettings& settings = run.policy().watermark;
    const Duration wait = settings.maxOutOfOrderness;
    if (!waitsForWatermark(run) || !settings.explicitField.empty() || wait <= std::max(kMinute, run.windowLength()) ||
        !hasHadWatermark(run))
        return {};
    Needs needs;
    if (!tryPolicy(run, kZeroDuration, run.policy().allowedLateness, progress,
                   [&](const Loss& loss) { needs.add(loss.reason); }))
        return {};
    needs.sort();
    const Duration least = needs.leaving(run.counts.lost());
    if (wait <= 10 * least)
        return {};

    const std::string_view word = run.engineTraits().waitWord;
    Suspicion finding{
        {.title = fmt::format("The {} of {} makes results slow", word, spellDuration(wait)),
         .text = fmt::format("Each window waits that long after its end before it fires. {}",
                             least == kZeroDuration ? "These events need no wait at all."
                                                    : fmt::format("A wait of {} would lose no more of these events.",
                                                                  describeDuration(least)))}};
    finding.size = std::max(run.counts.fired, run.counts.openWindows);
    const Waiting waiting = run.waiting();
    finding.holdsBack = mostEventsWait(run, waiting);
    finding.isHarmless = true;
    for (const Duration shorter : {std::max(least, kSecond / 2), 3 * least})
        finding.candidates.push_back(
            durationFix(word, "watermark.max_out_of_orderness", std::max(withMargin(shorter), kSecond)));
    return {atFirstWaiting(run, waiting, finding)};
}

std::vector<Suspicion> checkStalled(const RunCopy& run, const Progress& /*progress*/) {
    const WatermarkSettings& settings = run.policy().watermark;
    const bool hasEarlyResults = run.policy().trigger.firesEarly() && run.counts.fired > 0;
    if (run.counts.openWindows == 0 || !waitsForWatermark(run) || hasEarlyResults)
        return {};
    const Timestamp lastHeard = run.journal.event(run.until.seq).arrival;
    const Duration tolerated = std::max({std::min(run.windowLength(), kMinute), longSilence(run, 1), 2 * kSecond});
    const bool followsClock = run.engineTraits().hasClockOptions && settings.idleTimeout > kZeroDuration &&
                              settings.idleMode == IdleMode::Advance;
    if (!run.hasEnded && (followsClock || elapsed(lastHeard, run.until.clock) < tolerated || isAnyInputDown(run)))
        return {};
    // The last windows of any capture are open. That is trouble only if they hold most of it.
    const Waiting waiting = run.waiting();
    if (run.hasEnded && !mostEventsWait(run, waiting))
        return {};

    Suspicion finding{
        {.title = fmt::format("{} for a later event", countOf(run.counts.openWindows, "window") +
                                                          (run.counts.openWindows == 1 ? " waits" : " wait")),
         .text = fmt::format("Only events move the watermark, and none has come since {}. So {} not reported. {}",
                             run.times.exact(lastHeard),
                             countOf(waiting.events, "event") + (waiting.events == 1 ? " is" : " are"),
                             describeRelease(run, waiting))}};
    finding.size = run.counts.openWindows;
    proposeForQuiet(run, tolerated, finding);
    return {atFirstWaiting(run, waiting, finding)};
}

} // namespace tidemark
