#include "analysis/job/job_checks.h"
#include "analysis/job/journey.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "view/job/stage_views.h"
#include "view/overview.h"
#include "view/viewport.h"
#include "view/watermark_field.h"

#include <map>

namespace tidemark {
namespace {

/// The index after the last step by an arrival time, and by the playhead.
std::int64_t stepsBy(const SharedLog<Level>& steps, Timestamp instant, Position until) {
    return steps.partitionPoint([&](const Level& step) { return step.when.clock <= instant && step.when <= until; });
}

std::vector<Timestamp> levelsAt(const SharedLog<Level>& steps, const std::vector<Timestamp>& instants, Position until) {
    std::vector<Timestamp> values;
    for (const Timestamp instant : instants) {
        const std::int64_t next = stepsBy(steps, instant, until);
        values.push_back(next > steps.beginIndex() ? timeOfLevel(steps[next - 1].value) : kMinusInfinity);
    }
    return values;
}

/// Calls `visit(before, step)` for up to about `most` of the stage's finite watermarks from `first` to `end`.
template <typename Visitor>
void forEachStep(const SharedLog<Level>& steps, std::int64_t first, std::int64_t end, std::int64_t most,
                 Visitor visit) {
    first = std::max(first, steps.beginIndex());
    for (std::int64_t index = first; index < end;
         index = index + 1 == end ? end : std::min(index + (end - first) / most + 1, end - 1)) {
        if (isFinite(timeOfLevel(steps[index].value)))
            visit(steps[std::max(index - 1, steps.beginIndex())], steps[index]);
    }
}

void addSourceLines(const RunView& view, const JobView& job, StageId source, WatermarkField& field) {
    const InputId input = job.inputOf(source);
    const Subtasks& subtasks = view.engine.partitions().subtasks();
    // One that is idle by now has still held the watermark back before.
    for (SubtaskId id = 0; id < subtasks.size(); ++id) {
        if (subtasks.inputOf(id) == input && subtasks.partitionsOf(id).empty() &&
            subtasks.numberOf(id) < view.policy().engine.tables[input].parallelism)
            field.lines.push_back({fmt::format("subtask {} of {}", subtasks.numberOf(id), job.titleOf(source)),
                                   "no partition", std::vector(field.instants.size(), kMinusInfinity)});
    }
    const Duration wait = waitOf(job, source);
    // After the end of a dump all are idle, which says nothing about any of them.
    const bool areAllIdle =
        std::ranges::count(job.moment.partitions, PartitionStatus::Active, &PartitionState::status) == 0;
    for (const PartitionId id : job.partitionsOf(source)) {
        const bool isIdle = !areAllIdle && job.moment.partitions[id].status == PartitionStatus::Idle;
        field.lines.push_back({job.nameOf(id),
                               isIdle                                ? "idle"
                               : job.watermarkOf(id) == kNoWatermark ? "no record yet"
                                                                     : "",
                               levelsAt(job.moment.log->watermarksOf(id), field.instants, job.run.until),
                               job.titleOf(source)});
        for (std::size_t index = 0; index < field.instants.size(); ++index)
            field.newest[index] = std::max(field.newest[index], plus(field.lines.back().values[index], wait));
    }
}

void addWaitingRows(const StageRows& rows, WatermarkField& field) {
    const JobView& job = rows.job;
    const std::int64_t waiting = job.waitsForWatermark(rows.stage) ? job.count(rows.stage, Outcome::Waiting) : 0;
    if (waiting == 0)
        return;
    field.waiting = countOf(waiting, "row") + (waiting == 1 ? " waits here" : " wait here");
    const LoggedRow* earliest = nullptr;
    // The rows that wait are among the last to have come.
    for (Seq seq = job.moment.counts[rows.stage].taken, left = waiting; left > 0 && rows.log.has(seq); --seq) {
        const LoggedRow& row = rows.log.row(seq);
        if (job.outcomeOf(rows.stage, seq) != Outcome::Waiting || rows.log.isReference(row))
            continue;
        --left;
        earliest = earliest == nullptr || row.time < earliest->time ? &row : earliest;
    }
    // A row that came behind the watermark goes on with any step of it, and one of an interval join needs a partner.
    if (earliest != nullptr && job.detail<IntervalJoinPlan>(rows.stage) == nullptr &&
        job.watermarkFor(rows.stage, *earliest) > job.moment.counts[rows.stage].watermark)
        field.needed = timeOfLevel(job.watermarkFor(rows.stage, *earliest));
}

/// The rows that have an event time and pass `isInView`: an even sample of them, and up to as many that were lost.
struct RowSample {
    std::vector<Seq> usual;
    std::vector<Seq> lost;
    Seq stride = 1;

    template <typename Predicate>
    RowSample(const StageRows& rows, std::int64_t most, Predicate isInView) {
        for (std::int64_t index = 0; index < rows.size(); ++index) {
            const Seq seq = rows[index];
            if (const LoggedRow& row = rows.log.row(seq);
                row.time == kNever || !isInView(row) || rows.log.isReference(row))
                continue;
            usual.push_back(seq);
            if (toneOf(rows.job.outcomeOf(rows.stage, seq)) == Tone::Lost)
                lost.push_back(seq);
        }
        stride = thin(usual, most);
        thin(lost, most);
    }

private:
    /// An odd stride does not fall in step with senders that take turns.
    static Seq thin(std::vector<Seq>& rows, std::int64_t most) {
        const Seq step = std::ssize(rows) / most | 1;
        std::erase_if(rows, [step, index = Seq{0}](Seq) mutable { return index++ % step != 0; });
        return step;
    }
};

/// A box for each tumbling window in view, over all its keys.
void addWindowBoxes(const StageRows& rows, Picture& picture) {
    constexpr std::int64_t kMostBoxes = 60;
    const JobView& job = rows.job;
    const auto* plan = job.detail<WindowPlan>(rows.stage);
    if (plan == nullptr || plan->windowing.isAttached || plan->windowing.settings.type != WindowType::Tumbling ||
        !job.waitsForWatermark(rows.stage))
        return;
    Timeline& timeline = picture.timeline;
    const Duration length = job.windowLengthOf(rows.stage);
    picture.policy.window = plan->windowing.settings;
    timeline.hidesBoxes = timeline.range.length() > kMostBoxes * length;
    const TimeSpan near{minus(timeline.range.start, length), plus(timeline.range.end, length)};
    std::map<Timestamp, WindowShape> boxes;
    WindowShape* box = nullptr;
    for (std::int64_t index = 0; index < rows.size() && !timeline.hidesBoxes; ++index) {
        const LoggedRow& row = rows.log.row(rows[index]);
        if (row.time == kNever || !near.contains(fromMillis(row.time)) ||
            job.outcomeOf(rows.stage, rows[index]) == Outcome::Dropped)
            continue;
        if (box == nullptr || !box->extent.contains(fromMillis(row.time))) {
            const Timestamp end = fromMillis(job.watermarkFor(rows.stage, row) + 1);
            box = &boxes
                       .try_emplace(end, WindowShape{{.key = kAllKeys,
                                                      .extent = {minus(end, length), end},
                                                      .state = WindowState::Open,
                                                      .opened = row.when}})
                       .first->second;
        }
        ++box->count;
    }
    const SharedLog<Level>& steps = rows.log.watermarks;
    for (auto& [end, each] : boxes) {
        const std::int64_t due =
            steps.partitionPoint([last = toMillis(end) - 1](const Level& step) { return step.value < last; });
        each.onTimeLabel = each.label = countOf(each.count, "row");
        if (due < steps.endIndex() && steps[due].when <= job.run.until) {
            each.ended = each.closed = steps[due].when;
            each.state = WindowState::Closed;
            each.panes = {{.when = steps[due].when, .extent = each.extent}};
            each.paneLabels = {""};
        }
        if (each.extent.overlaps(timeline.range))
            timeline.boxes.push_back(std::move(each));
    }
}

} // namespace

EventMark markOfRow(const JobView& job, const RowRef& row) {
    const LoggedRow& logged = job.log(row.stage).row(row.row);
    const Outcome outcome = job.outcomeOf(row.stage, row.row);
    return {.time = fromMillis(logged.time),
            .arrival = std::max(logged.when.clock, job.run.times.origin),
            .seq = logged.record,
            .fate = glyphOf(outcome),
            .outcome = outcome};
}

void drawStageWatermarks(const RunView& view, const StageRows& rows, Picture& picture) {
    const JobView& job = rows.job;
    const std::size_t partitions = job.timedPartitionsOf(rows.stage).size();
    WatermarkField& field = picture.watermarks = {.heights = picture.extent, .word = "partition"};
    field.heights.end = std::max(field.heights.end, plus(field.heights.start, kSecond));
    if (job.plan.stages[rows.stage].followsClock || partitions == 0 || view.journal.empty()) {
        field.caption = job.plan.stages[rows.stage].followsClock
                            ? "This stage goes by the arrival clock, and not by a watermark."
                        : view.position.seq == 0 ? "No record has arrived yet."
                                                 : "No table before this stage has a watermark.";
        return;
    }
    field.instants = instantsOf(view, picture.timeline.range, partitions);
    if (field.instants.empty())
        return;
    field.published = levelsAt(rows.log.watermarks, field.instants, job.run.until);
    field.newest.assign(field.instants.size(), kMinusInfinity);
    for (const StageId source : job.sourcesOf(rows.stage)) {
        if (job.detail<SourcePlan>(source)->watermark)
            addSourceLines(view, job, source, field);
    }
    addWaitingRows(rows, field);
    completeField(view, picture.extent, field);
}

void drawStageDelays(const StageRows& rows, Picture& picture) {
    const TimeSpan& arrivals = picture.timeline.range;
    const RowSample sample(rows, kMostDelaySamples,
                           [&](const LoggedRow& row) { return arrivals.contains(row.when.clock); });
    DelaySpecks specks{.stride = sample.stride};
    for (const auto& [from, into] :
         {std::pair(&sample.usual, &specks.sample), std::pair(&sample.lost, &specks.unusual)}) {
        for (const Seq seq : *from)
            into->push_back(
                {seq, fromMillis(rows.log.row(seq).time), rows.log.row(seq).when.clock, into == &specks.unusual});
    }
    const SharedLog<Level>& steps = rows.log.watermarks;
    const Timestamp end = std::min(arrivals.end, rows.job.run.until.clock);
    const auto addLag = [&](Timestamp at, Millis watermark) {
        if (isFinite(timeOfLevel(watermark)) && at >= arrivals.start)
            specks.lag.push_back({at, elapsed(fromMillis(watermark), at)});
    };
    const std::int64_t last = stepsBy(steps, end, rows.job.run.until);
    forEachStep(steps, stepsBy(steps, arrivals.start, rows.job.run.until), last, 2000,
                [&](const Level& before, const Level& step) {
                    addLag(step.when.clock, before.value);
                    addLag(step.when.clock, step.value);
                });
    if (last > steps.beginIndex())
        addLag(end, steps[last - 1].value);
    picture.delayField = plotDelays(std::move(specks), arrivals, [&](const Speck& speck) {
        return markOfRow(rows.job, {rows.stage, speck.seq});
    });
}

void drawStageEvents(const RunView& view, const StageRows& rows, const ViewRequest& request, Picture& picture) {
    constexpr std::int64_t kMostMarks = 1500;
    Timeline& timeline = picture.timeline;
    const RowSample sample(rows, kMostMarks,
                           [&](const LoggedRow& row) { return timeline.range.contains(fromMillis(row.time)); });
    std::vector<Seq> shown;
    std::ranges::set_union(sample.usual, sample.lost, std::back_inserter(shown));
    for (const Seq seq : shown)
        timeline.events.push_back(markOfRow(rows.job, {rows.stage, seq}));
    timeline.isSampled = sample.stride > 1;
    timeline.heights = request.heights ? *request.heights : fitHeights(view, timeline);
    addWindowBoxes(rows, picture);

    const SharedLog<Level>& steps = rows.log.watermarks;
    const auto firstBeyond = [&](Timestamp time) {
        return steps.partitionPoint(
            [&](const Level& step) { return timeOfLevel(step.value) < time && step.when <= view.position; });
    };
    const std::int64_t last =
        std::min(firstBeyond(timeline.range.end) + 1, stepsBy(steps, kPlusInfinity, view.position));
    forEachStep(steps, firstBeyond(timeline.range.start) - 1, last, 600,
                [&](const Level& /*before*/, const Level& step) {
                    timeline.watermark.push_back({step.when, fromMillis(step.value)});
                });
    if (!timeline.watermark.empty())
        timeline.watermark.push_back({view.position, timeline.watermark.back().value});
}

} // namespace tidemark
