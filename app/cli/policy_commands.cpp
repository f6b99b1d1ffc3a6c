#include "analysis/comparison.h"
#include "analysis/explanation.h"
#include "analysis/phrases.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "cli/study_commands.h"
#include "model/text.h"
#include "model/time_text.h"
#include "runtime/mirror_run.h"

namespace tidemark {
namespace {

bool isSamePolicy(const PolicyTrial& trial, const std::optional<PolicyTrial>& other) {
    return other && trial.outOfOrderness == other->outOfOrderness && trial.lateness == other->lateness;
}

Json policyLine(const PolicyTrial& trial, const Advice& advice, bool isCurrent) {
    const EngineTraits& engine = traitsOf(trial.engine);
    const bool isAsItIs = isCurrent && !advice.remedy.withoutWaits.edits.empty();
    const bool isRecommended = !isAsItIs && isSamePolicy(trial, advice.recommended);
    const bool isSuggested = !isAsItIs && isSamePolicy(trial, advice.suggested);
    const auto rounded = [](std::optional<Duration> span) {
        return Report::duration(span ? std::optional<Duration>(std::chrono::round<std::chrono::milliseconds>(*span))
                                     : std::nullopt);
    };
    const auto wait = [](std::optional<Duration> span) { return span ? describeDuration(*span) : "the end"; };
    return {
        {"type", "policy"},
        {"max_out_of_orderness", formatDuration(trial.outOfOrderness)},
        {"allowed_lateness", formatDuration(trial.lateness)},
        {"dropped", trial.counts.of(Fate::Dropped)},
        {"partial", trial.counts.of(Fate::Partial)},
        {"recommended", isRecommended},
        {"suggested", isSuggested},
        {"current", isCurrent},
        {"events", trial.events()},
        {"late", trial.counts.of(Fate::Late)},
        {"fired", trial.counts.fired},
        {"results", trial.results},
        {"revised", trial.revised},
        {"time_to_first", rounded(trial.timeToFirst)},
        {"time_to_final", rounded(trial.timeToFinal)},
        {"peak_windows", trial.peakWindows},
        {"with", Report::edits(isAsItIs ? Fix() : advice.remedy.withoutWaits)},
        {"text", fmt::format("{} {:>8}{}  lost {:>7}  revised {:>7}  first after {:>8} "
                             " final after {:>8}{}{}{}",
                             engine.waitWord, formatDuration(trial.outOfOrderness),
                             engine.hasTriggers ? fmt::format("  lateness {:>8}", formatDuration(trial.lateness)) : "",
                             formatShare(trial.lostShare()), formatShare(trial.revisedShare()), wait(trial.timeToFirst),
                             wait(trial.timeToFinal), isCurrent ? "  (current)" : "",
                             isRecommended ? "  (recommended)" : "", isSuggested ? "  (suggested)" : "")}};
}

Json windowLine(const RunView& a, const RunView& b, const ResultChange& change, const Report& report) {
    const RunView& owner = change.b ? b : a;
    const FiringFacts& firing = owner.log().firings()[change.b ? *change.b : *change.a];
    Json line{{"type", "window"},
              {"key", Report::key(owner.scenario(), owner.journal.names(), firing.key)},
              {"start", report.time(firing.window.start)},
              {"end", report.time(firing.window.end)}};
    std::string text = fmt::format("Window {}{}:", owner.times.span(extentOf(firing)), ofKey(owner, firing.key));
    for (const auto& [side, view, id] : {std::tuple("a", &a, change.a), std::tuple("b", &b, change.b)}) {
        line[side] = nullptr;
        if (id) {
            line[side] = Report::result(view->scenario(), view->journal.names(), view->log().result(*id));
            line[side]["at"] = report.time(view->log().firings()[*id].at);
        }
        text += (view == &a ? " " : " → ") + (id ? countOf(view->log().result(*id).count, "event") : "no result");
    }
    line["text"] = text;
    return line;
}

int printComparison(const RunView& a, const RunView& b, const OutputOptions& output) {
    if (a.position.seq != b.position.seq)
        printWarning(fmt::format("A has {} and B {}; events are compared by their number",
                                 countOf(a.position.seq, "record"), formatCount(b.position.seq)));
    const Comparison comparison = compareRuns(RunCopy(a), RunCopy(b)).value();
    Report report(output);
    for (const FateChange& change : comparison.events)
        report.add({{"type", "event"},
                    {"seq", change.seq},
                    {"a", nameOf(change.a)},
                    {"b", nameOf(change.b)},
                    {"text", fmt::format("Event #{}: {} → {}", change.seq, labelOf(change.a), labelOf(change.b))}});
    for (const ResultChange& change : comparison.results)
        report.add(windowLine(a, b, change, report));
    report.add({{"type", "summary"},
                {"events_changed", comparison.events.size()},
                {"windows_changed", comparison.results.size()},
                {"first_results_later", Report::duration(comparison.firstLater)},
                {"last_results_later", Report::duration(comparison.lastLater)},
                {"text", comparison.summary}});
    return report.print();
}

} // namespace

int adviseCommand(const LoadedScenario& loaded, const OutputOptions& output, const Goal& goal) {
    std::optional<StudiedRun> run = StudiedRun::read(loaded);
    if (!run)
        return kCouldNotRun;
    const Advice advice = advise(RunCopy(run->viewAtEnd()), goal).value();
    std::map<std::pair<Duration, Duration>, PolicyTrial> candidates;
    std::vector<PolicyTrial> trials = advice.slackCurve;
    trials.insert(trials.end(), advice.splitCurve.begin(), advice.splitCurve.end());
    // With other changes beside the waits, the present policy is on none of the curves.
    const bool standsApart = !advice.remedy.withoutWaits.edits.empty();
    if (advice.current && !standsApart)
        trials.push_back(*advice.current);
    if (advice.suggested)
        trials.push_back(*advice.suggested);
    for (const PolicyTrial& trial : trials) {
        if (!trial.hasStopped)
            candidates.emplace(std::pair(trial.slack(), trial.outOfOrderness), trial);
    }
    Report report(output);
    if (standsApart)
        report.add(policyLine(advice.current.value(), advice, true));
    for (const auto& [order, trial] : candidates)
        report.add(policyLine(trial, advice, !standsApart && isSamePolicy(trial, advice.current)));
    const int status = report.print();
    if (advice.suggested)
        printProgress("Suggested: " + advice.remedy.describe());
    (advice.recommended ? printProgress : printWarning)(advice.verdict);
    if (!advice.outlook.empty())
        printProgress(advice.outlook);
    return status;
}

int compareCommand(const LoadedScenario& a, const LoadedScenario& b, const OutputOptions& output) {
    const bool isLive = a.scenario.isLive() || b.scenario.isLive();
    if (isLive &&
        !std::ranges::equal(a.scenario.inputs, b.scenario.inputs, {}, &InputSettings::source, &InputSettings::source)) {
        printError("to be compared live, A and B must have the same inputs");
        return kBadUsage;
    }
    std::optional<StudiedRun> first = StudiedRun::read(a);
    if (!first)
        return kCouldNotRun;
    if (isLive) {
        MirrorRun second(b.scenario, first->journal());
        while (second.advance(first->journal())) {
        }
        return printComparison(first->viewAtEnd(), {second.journal(), second.run(), second.journal().end()}, output);
    }
    std::optional<StudiedRun> second = StudiedRun::read(b);
    return second ? printComparison(first->viewAtEnd(), second->viewAtEnd(), output) : kCouldNotRun;
}

} // namespace tidemark
