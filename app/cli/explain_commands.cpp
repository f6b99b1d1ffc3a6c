#include "analysis/event_windows.h"
#include "analysis/keep_with.h"
#include "analysis/partners.h"
#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "cli/console.h"
#include "cli/report.h"
#include "cli/studied_run.h"
#include "cli/study_commands.h"
#include "model/text.h"
#include "model/time_text.h"
#include "runtime/extract/extract.h"
#include "values/time_reader.h"

#include <fmt/ranges.h>
#include <iostream>

namespace tidemark {
namespace {

void addTruth(const RunCopy& run, const TrueResult& result, Json& line) {
    const Names& names = run.journal.names();
    line["lost"] = result.lost;
    line["emitted"] = result.emitted ? Report::result(run.scenario, names, *result.emitted) : Json();
    line["true"] = result.truth ? Report::result(run.scenario, names, *result.truth) : Json();
}

void addPartner(const RunCopy& run, Seq seq, Json& line) {
    const std::optional<Partners> partners = Partners::of(run);
    if (!partners)
        return;
    line["join"] = {{"matched", partners->hasMatched(seq)}, {"nearest_partner", nullptr}};
    if (const Unmatched* record = partners->find(seq)) {
        line["join"]["nearest_partner"] = record->nearest != 0 ? Json(record->nearest) : Json();
        line["text"] = line.value("text", "") + " " + partners->describe(*record, run.journal);
    }
}

Json eventLine(const RunView& view, Seq seq, const Report& report) {
    const RunCopy run(view);
    const Fate fate = view.log().fate(seq);
    Json line{{"type", "explanation"},    {"seq", seq},
              {"fate", nameOf(fate)},     {"text", explainEvent(view, seq).text},
              {"windows", Json::array()}, {"closed_by", nullptr},
              {"keep_with", nullptr}};
    const std::optional<TrueResults> truth = isLost(fate) ? TrueResults::of(run) : std::nullopt;
    const LossReason reason = isLost(fate) ? view.log().whyLost(seq) : LossReason();
    for (const TimeSpan& window : windowsOfEvent(view, seq)) {
        const bool refused = line["windows"].size() < reason.refusals;
        Json entry{{"start", report.time(window.start)}, {"end", report.time(window.end)}, {"refused", refused}};
        if (const TrueResult* result = refused ? truth->find(view.journal.event(seq).key, window) : nullptr)
            addTruth(run, *result, entry);
        line["windows"].push_back(std::move(entry));
    }
    // Of several windows, the last to close shut the event out.
    if (const std::optional<Seq> closer =
            isLost(fate) ? recordThatReached(view, reason.task, reason.lastThreshold, seq) : std::nullopt)
        line["closed_by"] = *closer;
    if (const TaskId task = view.taskOfRecord(seq); view.engine.hasTasks() && task != kNoTask)
        line["task"] = view.partitionLabel(task);
    if (const std::optional<Timestamp> batch = view.rules().batchTaking(view.journal.event(seq).arrival))
        line["batch"] = report.time(*batch);
    addPartner(run, seq, line);
    if (const std::optional<KeepWith> keep = keepWith(run, seq)) {
        line["keep_with"] = {{"allowed_lateness", Report::duration(keep->allowedLateness)},
                             {"max_out_of_orderness", Report::duration(keep->maxOutOfOrderness)}};
        std::vector<std::string> ways;
        if (keep->allowedLateness)
            ways.push_back("an allowed_lateness of " + formatDuration(*keep->allowedLateness));
        if (keep->maxOutOfOrderness)
            ways.push_back("a max_out_of_orderness of " + formatDuration(*keep->maxOutOfOrderness));
        line["text"] =
            fmt::format("{} It would have been kept with {}.", line.value("text", ""), fmt::join(ways, ", or "));
    }
    return line;
}

void explainOpenWindows(const RunView& view, Report& report) {
    const WatermarkTracker& tracker = view.engine.partitions();
    Json partitions = Json::array();
    for (PartitionId id = 0; id < tracker.partitions().size(); ++id) {
        const PartitionState& state = tracker.partitions()[id];
        if (state.status == PartitionStatus::Unknown)
            continue;
        partitions.push_back({{"name", view.partitionLabel(id)},
                              {"watermark", report.time(tracker.watermarkOf(id, view.position.clock))},
                              {"idle", state.status == PartitionStatus::Idle}});
        if (view.engineTraits().hasSubtasks)
            partitions.back()["subtask"] = tracker.subtasks().numberOf(state.seat.subtask);
    }
    report.add({{"type", "watermark"},
                {"watermark", report.time(view.engine.watermark())},
                {"text", explainWatermark(view).text},
                {"partitions", partitions}});
    for (const WindowId id : view.engine.windows().inOrder()) {
        if (!view.engine.isOpen(view.engine.windows()[id]))
            continue;
        Firing now = view.engine.peek(id);
        now.after = view.position.seq;
        const Explanation explanation = explainWindow(view, referTo(now, view.journal.names()));
        if (!explanation.badge.empty())
            report.add({{"type", "open_window"},
                        {"key", Report::key(view.scenario(), view.journal.names(), now.key)},
                        {"start", report.time(now.window.start)},
                        {"end", report.time(now.window.end)},
                        {"count", now.count},
                        {"text", fmt::format("{} ({}): {}", explanation.title, view.times.span(extentOf(now)),
                                             explanation.text)}});
    }
}

Expected<Timestamp> timeOption(std::string_view name, const std::string& text) {
    const Timestamp time = TimeReader::forEventTime({.timeUnit = TimeUnit::Milliseconds})
                               .read({.kind = FieldKind::Text, .text = text}, DateOrder::Unknown);
    if (!isFinite(time))
        return failure("give --seq, or --from and --to; {} takes an ISO 8601 time or epoch milliseconds", name);
    return time;
}

} // namespace

int explainCommand(const LoadedScenario& loaded, const OutputOptions& output, std::optional<Seq> seq,
                   std::optional<Seq> atSeq) {
    const std::optional<Seq> needed = seq ? seq : atSeq;
    std::optional<StudiedRun> run = StudiedRun::read(loaded, needed);
    if (!run)
        return kCouldNotRun;
    if (needed && !run->checkHas(*needed))
        return kBadUsage;
    Report report(output);
    if (seq)
        report.add(eventLine(run->viewAtEnd(), *seq, report));
    else
        explainOpenWindows(atSeq ? run->viewAfter(*atSeq) : run->viewAtEnd(), report);
    return report.print();
}

int errorsCommand(const LoadedScenario& loaded, const OutputOptions& output) {
    std::optional<StudiedRun> studied = StudiedRun::read(loaded);
    if (!studied)
        return kCouldNotRun;
    const RunView view = studied->viewAtEnd();
    const RunCopy run(view);
    const TrueResults truth = TrueResults::of(run).value();
    const auto shown = [&](const WindowValues& window) {
        return window.values.empty() ? formatCount(window.count) : view.valueText(window.values.front());
    };
    Report report(output);
    for (const std::size_t index : truth.worstFirst(0)) {
        const TrueResult& result = truth.windows()[index];
        Json line{{"type", "window"},
                  {"key", Report::key(run.scenario, run.journal.names(), result.key)},
                  {"start", report.time(result.window.start)},
                  {"end", report.time(result.window.end)}};
        addTruth(run, result, line);
        line["text"] =
            fmt::format("Window {}{} lost {}: it {}, and the true value is {}.", view.times.span(result.window),
                        ofKey(view, result.key), countOf(result.lost, "event"),
                        result.emitted ? "emitted " + shown(*result.emitted) : "never fired",
                        result.truth ? shown(*result.truth) : "unknown, since some of its records are forgotten");
        report.add(line);
    }
    return report.print();
}

int extractCommand(const LoadedScenario& loaded, std::optional<Seq> seq, const std::string& from,
                   const std::string& to) {
    const Expected<Selection> selection =
        seq ? Selection(EventRef{*seq}) : timeOption("--from", from).and_then([&](Timestamp start) {
            return timeOption("--to", to).map([&](Timestamp end) { return Selection(TimeSpan{start, end}); });
        });
    if (!selection) {
        printError(selection.error().message);
        return kBadUsage;
    }
    std::optional<StudiedRun> run = StudiedRun::read(loaded, seq);
    if (!run)
        return kCouldNotRun;
    const Expected<Json> extract = extractScenario(RunCopy(run->viewAtEnd()), loaded.json, *selection);
    if (extract)
        std::cout << toJsonText(*extract, 2) << '\n';
    else
        printError(extract.error().message);
    return extract && flushOutput() ? kDone : kCouldNotRun;
}

} // namespace tidemark
