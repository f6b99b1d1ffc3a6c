#include "analysis/job/job_story.h"
#include "analysis/phrases.h"
#include "formats/output/job_writer.h"
#include "model/text.h"
#include "model/time_text.h"
#include "view/job/stage_views.h"
#include "view/overview.h"
#include "view/table_pages.h"
#include "view/viewport.h"

namespace tidemark {
namespace {

/// A table counts as silent once the run has gone on without it for a while, and for a good part of its length.
void addSilence(const JobView& job, StageId source, StageCard& card) {
    const Seq last = job.moment.counts[source].taken;
    if (!job.log(source).has(last) || job.tableOf(source).isLookup)
        return;
    const Duration silence = elapsed(job.log(source).row(last).when.clock, job.run.until.clock);
    if (silence > std::max(10 * kSecond, elapsed(job.run.times.origin, job.run.until.clock) / 5))
        card.lines.push_back({"silent for " + describeDuration(silence), Tone::Late});
}

/// With `matches`, it counts only the rows that were made from the records found.
StageCard cardOf(const JobView& job, StageId stage, const Matches* matches) {
    const StagePlan& plan = job.plan.stages[stage];
    const StageCounts& counts = job.moment.counts[stage];
    const OutcomeTally tally = matches != nullptr ? matches->tallyAt(stage) : job.log(stage).tallyAt(job.run.until);
    StageCard card{.title = abridged(job.titleOf(stage), 24), .span = plan.span, .given = counts.given};
    std::ranges::transform(plan.inputs, std::back_inserter(card.inputs), &Edge::from);
    if (matches != nullptr) {
        const StageOutput output = job.outputOf(stage);
        card.given = std::ranges::count_if(matches->rowsAt(output.owner), [&](Seq row) {
            return job.has({output.owner, row}) && job.log(output.owner).row(row).side == output.side;
        });
    }
    if (job.detail<SinkPlan>(stage) != nullptr)
        card.lines.push_back({countOf(card.given, "row"), Tone::Good});
    const bool isSource = job.detail<SourcePlan>(stage) != nullptr;
    if (isSource && std::ranges::count(madeUpTables(job.run.scenario), job.tableOf(stage).name) > 0)
        card.lines.push_back({"made-up rows", Tone::Late});
    else if (isSource)
        addSilence(job, stage, card);
    if (job.moment.stop && job.moment.stop->stage == stage)
        card.lines.push_back({"stops the job", Tone::Lost});
    for (const Outcome outcome : kStoppingOutcomes) {
        if (const std::int64_t count = tally[static_cast<std::size_t>(outcome)]; count > 0)
            card.lines.push_back({fmt::format("{} {}", formatCount(count), nameOf(outcome)), toneOf(outcome)});
    }
    if (counts.held > 0 && matches == nullptr)
        card.lines.push_back({"holds " + formatCount(counts.held)});
    if (job.waitsForWatermark(stage) || (isSource && job.detail<SourcePlan>(stage)->watermark)) {
        // A time of day is long enough without its fraction.
        const Millis unit = job.run.times.base == TimeBase::Seconds ? 1 : 1000;
        const bool isKnown = isFinite(timeOfLevel(counts.watermark));
        card.lines.push_back({isKnown ? "watermark " + job.timeText(floorDiv(counts.watermark, unit) * unit)
                              : counts.watermark > 0 ? "has ended"
                                                     : "no watermark"});
    }
    return card;
}

/// The results are what the sinks wrote, and the lost rows those that came too late or found no partner.
void addRowsToStrip(const JobView& job, const Matches* matches, Strip& strip) {
    const auto count = [&](std::vector<std::int64_t>& steps, Timestamp at) {
        const double share = toSeconds(elapsed(strip.arrivals.start, std::max(at, strip.arrivals.start))) /
                             toSeconds(strip.arrivals.length());
        ++steps[std::min(static_cast<std::size_t>(share * static_cast<double>(steps.size())), steps.size() - 1)];
    };
    for (StageId stage = 0; stage < job.size() && !strip.records.empty(); ++stage) {
        const StageLog& written = job.moment.log->writtenBy(stage);
        for (Seq row = written.firstSeq(), last = written.lastBy(job.run.until); row <= last; ++row)
            count(strip.results, written.row(row).when.clock);
        const OutcomeTally ever = job.log(stage).tallyAt({std::numeric_limits<Seq>::max(), kPlusInfinity});
        if (ever[static_cast<std::size_t>(Outcome::Dropped)] + ever[static_cast<std::size_t>(Outcome::Unmatched)] == 0)
            continue;
        const StageRows rows(job, stage, matches);
        for (std::int64_t index = 0; index < rows.size(); ++index) {
            if (toneOf(job.outcomeOf(stage, rows[index])) == Tone::Lost &&
                !rows.log.isReference(rows.log.row(rows[index])))
                count(strip.lost, rows.log.row(rows[index]).when.clock);
        }
    }
}

/// The event times of a sample of the rows, leaving out absurd ones. None if they have no times.
std::optional<TimeSpan> extentOfRows(const StageRows& rows) {
    std::vector<double> times;
    const auto add = [&](std::int64_t index) {
        if (const Millis time = rows.log.row(rows[index]).time; time != kNever)
            times.push_back(static_cast<double>(time) * 1000);
    };
    for (std::int64_t index = 0; index < rows.size(); index += rows.size() / 512 + 1)
        add(index);
    if (rows.size() > 0)
        add(rows.size() - 1);
    return times.empty() ? std::nullopt : std::optional(usualSpanOf(times));
}

/// The row of the stage that is selected, or that was made from the selected record.
std::optional<Seq> selectedRowOf(const JobView& job, const ViewRequest& request, const JobStory* story) {
    const auto* row = std::get_if<RowRef>(&request.selection);
    if (row != nullptr && row->stage == request.stage && job.has(*row))
        return row->row;
    for (const JourneyStep& step : story != nullptr ? std::span(story->steps) : std::span<const JourneyStep>()) {
        if (step.row.stage == request.stage && job.has(step.row))
            return step.row.row;
    }
    return std::nullopt;
}

TimelineKind kindForStage(const StageRows& rows, const ViewRequest& request, bool isHeldUp, const JobPicture& job) {
    constexpr std::int64_t kFewestForDelay = 2000;
    if (request.kind && request.kind != TimelineKind::Windows && (request.kind != TimelineKind::Partners || job.isJoin))
        return *request.kind;
    if (isHeldUp && !rows.job.timedPartitionsOf(rows.stage).empty())
        return TimelineKind::Watermarks;
    if (job.isJoin)
        return TimelineKind::Partners;
    if (!job.hasEventTimes)
        return TimelineKind::Watermarks;
    return request.showsAll && rows.size() >= kFewestForDelay ? TimelineKind::Delay : TimelineKind::EventByArrival;
}

TimeSpan eventRangeOf(const RunView& view, const ViewRequest& request, const TimeSpan& extent) {
    if (request.showsAll && !request.left && !request.width) {
        const Duration margin = std::max(extent.length(), kSecond) / 25;
        return {minus(extent.start, margin), plus(extent.end, 2 * margin)};
    }
    const Duration width = request.width.value_or(naturalWidth(view.journal, view.policy(), false));
    const Timestamp left =
        request.left.value_or(std::max(minus(extent.start, width / 50), minus(extent.end, scaled(width, 0.9))));
    return {left, plus(left, width)};
}

void drawStageTimeline(const RunView& view, const StageRows& rows, const ViewRequest& request, const Insights& insights,
                       Picture& picture) {
    const std::optional<Seq> selected = selectedRowOf(rows.job, request, insights.story);
    Timeline& timeline = picture.timeline;
    if (selected && rows.log.row(*selected).time != kNever)
        timeline.selectedEvent = markOfRow(rows.job, {rows.stage, *selected});
    timeline.axis = request.axis.value_or(VerticalAxis::Arrival);
    picture.kind = kindForStage(rows, request, insights.isHeldUp, *picture.job);
    timeline.range = goesByArrival(picture.kind) && !request.left
                         ? arrivalsInView(view, request, picture.strip.arrivals)
                         : eventRangeOf(view, request, picture.extent);
    if (picture.kind == TimelineKind::Watermarks)
        drawStageWatermarks(view, rows, picture);
    else if (picture.kind == TimelineKind::Delay)
        drawStageDelays(rows, picture);
    else if (picture.kind == TimelineKind::Partners)
        drawPartners(rows, request, selected, picture);
    else
        drawStageEvents(view, rows, request, picture);
}

} // namespace

StageId usualStage(const JobPlan& job) {
    StageId chosen = 0;
    for (StageId stage = 0; stage < job.stages.size(); ++stage) {
        const std::string_view kind = job.stages[stage].kind();
        chosen =
            kind.starts_with("window") || kind.ends_with("join") || kind == "dedup" || kind == "over" || kind == "sort"
                ? stage
                : chosen;
    }
    return chosen;
}

void drawJob(const RunView& view, const ViewRequest& request, const Insights& insights, Picture& picture) {
    const RunCopy run(view);
    const JobView job(run);
    const StageRows rows(job, request.stage.value(), insights.matches);
    const std::optional<TimeSpan> extent = extentOfRows(StageRows(job, rows.stage, nullptr));
    JobPicture& own = picture.job.emplace(JobPicture{.stage = rows.stage,
                                                     .isJoin = job.pairingOf(rows.stage) != nullptr,
                                                     .hasEventTimes = extent.has_value(),
                                                     .journeyTitle = "Journey"});
    for (StageId stage = 0; stage < job.size(); ++stage)
        own.stages.push_back(cardOf(job, stage, insights.matches));
    own.partitionCounts.resize(run.scenario.inputs.size());
    for (const PartitionState& partition : job.moment.partitions)
        own.partitionCounts[partition.input] += partition.status != PartitionStatus::Unknown ? 1 : 0;
    const OutcomeTally tally = rows.log.tallyAt(run.until);
    std::ranges::copy_if(kStoppingOutcomes, std::back_inserter(own.outcomes),
                         [&](Outcome outcome) { return tally[static_cast<std::size_t>(outcome)] > 0; });
    picture.hasMadeUpClock = picture.hasMadeUpClock && view.position.seq > 0;
    picture.extent = extent.value_or(picture.strip.arrivals);
    addRowsToStrip(job, insights.matches, picture.strip);
    drawStageTimeline(view, rows, request, insights, picture);

    picture.table = request.table == TableKind::Rejected ? tablePage(view, request, std::nullopt, insights)
                                                         : jobTablePage(job, request, insights);
    const JobStory* story = insights.story;
    const bool isOfRow =
        std::holds_alternative<EventRef>(request.selection) || std::holds_alternative<RowRef>(request.selection);
    picture.explanation = !isOfRow           ? explainStage(job, rows.stage)
                          : story != nullptr ? story->explanation
                                             : Explanation{.title = "Following it…"};
    if (story != nullptr && (story->record > 0 || !story->sources.empty()))
        own.journeyTitle = story->record > 0 ? fmt::format("Journey of #{}", story->record) : "Records of this row";
}

} // namespace tidemark
