#include "view/picture.h"

#include "analysis/partners.h"
#include "analysis/record_labels.h"
#include "model/decode_plan.h"
#include "model/text.h"
#include "view/chart_data.h"
#include "view/event_marks.h"
#include "view/insight_pages.h"
#include "view/job/stage_views.h"
#include "view/overview.h"
#include "view/partition_paths.h"
#include "view/table_pages.h"
#include "view/viewport.h"
#include "view/watermark_field.h"
#include "view/window_labels.h"
#include "view/window_rows.h"
#include "view/window_shapes.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Delay shows the most where delays are tiny beside the span in view, and the events would make a thin line.
TimelineKind chooseKind(const RunView& view, const ViewRequest& request, bool isHeldUp, const Picture& picture) {
    constexpr Seq kFewestRecords = 2000;
    const bool isWhole = request.showsAll && !request.left && !request.width;
    if (isWhole && isHeldUp)
        return request.kind.value_or(TimelineKind::Watermarks);
    const bool isThin = isWhole && view.usesEventTime() && !picture.hasMadeUpClock &&
                        view.journal.lastSeq() >= kFewestRecords &&
                        naturalWidth(view.journal, view.policy(), false) <
                            usualExtent(view.journal, view.journal.lastSeq()).length() / 4;
    return request.kind.value_or(isThin ? TimelineKind::Delay : TimelineKind::EventByArrival);
}

TimeSpan rangeInView(const RunView& view, const ViewRequest& request, const Picture& picture) {
    if (picture.kind == TimelineKind::Watermarks && !request.left && !view.journal.empty())
        return arrivalsInView(view, request, picture.strip.arrivals);
    const TimeSpan usual = chooseRange(view, request, picture.extent);
    const bool isDelay = picture.kind == TimelineKind::Delay;
    if (!request.showsAll || request.left || request.width || view.journal.empty() ||
        picture.kind == TimelineKind::Windows)
        return usual;
    const TimeSpan whole = isDelay ? picture.strip.arrivals : usualExtent(view.journal, view.journal.lastSeq());
    const Duration margin = whole.length() / 100;
    return whole.length() > scaled(usual.length(), 0.9) || (isDelay && margin > kZeroDuration)
               ? TimeSpan{minus(whole.start, margin), plus(whole.end, margin)}
               : usual;
}

std::vector<KeyId> keysDrawn(const Picture& picture, const std::vector<KeyId>& boxed) {
    std::vector<KeyId> keys = goesByArrival(picture.kind) ? std::vector<KeyId>() : boxed;
    for (const Lane& lane : picture.timeline.lanes)
        keys.push_back(lane.key.id);
    return keys;
}

void drawTimeline(const RunView& view, const ViewRequest& request, const Insights& insights, Picture& picture) {
    Timeline& timeline = picture.timeline;
    timeline.axis = request.axis.value_or(picture.hasMadeUpClock ? VerticalAxis::Order : VerticalAxis::Arrival);
    std::vector<KeyId> boxed = keysWithBoxes(view, request, timeline.range, insights.matches);
    std::erase_if(boxed,
                  [&](KeyId key) { return request.outlineKeys && std::ranges::count(*request.outlineKeys, key) == 0; });
    // A sample of all events would leave the few keys of the Windows view with next to none.
    const std::vector<KeyId> marked = request.focusKey                        ? std::vector{request.focusKey->id}
                                      : picture.kind == TimelineKind::Windows ? boxed
                                                                              : std::vector<KeyId>();
    // A box at the edge may have been opened by an event outside the range.
    if (!goesByArrival(picture.kind))
        collectEvents(
            view, marked, insights.matches,
            std::min(view.engine.grid() ? view.windowTraits().length : kZeroDuration, timeline.range.length()),
            timeline);
    timeline.heights = request.heights ? *request.heights : fitHeights(view, timeline);
    if (view.engine.hasTasks()) {
        timeline.task = boxed.empty() ? view.engine.slowestTask() : view.engine.taskOf(boxed.front());
        if (hasSeveralTasks(view) && timeline.task != kNoTask)
            timeline.taskName = abridged(view.partitionLabel(timeline.task), 24);
    }
    if (view.usesEventTime()) {
        timeline.watermark = traceWatermarkPath(view, timeline.task, timeline.range);
        if (picture.kind == TimelineKind::EventByArrival)
            timeline.partitions = tracePartitions(view, timeline.task, timeline.range);
    }
    if (picture.kind == TimelineKind::EventByArrival) {
        drawBoxes(view, request, boxed, timeline);
        drawLanes(view, request, insights.matches, timeline);
    } else if (picture.kind == TimelineKind::Windows) {
        picture.windowRows = drawWindowRows(view, request, boxed, timeline);
    } else if (picture.kind == TimelineKind::Watermarks) {
        picture.watermarks = drawWatermarkField(view, timeline, picture.extent);
    } else {
        picture.delayField = drawDelayField(view, timeline, insights.matches);
    }

    timeline.keys = request.outlineKeys.value_or(keysDrawn(picture, boxed));
    const auto* event = std::get_if<EventRef>(&request.selection);
    if (event != nullptr && view.hasRecord(event->seq) && isEvent(view.journal.event(event->seq))) {
        timeline.selectedEvent = markOf(view, event->seq);
        timeline.selectedEventWatermark = view.watermarkBefore(event->seq);
    }
}

void addPartners(const RunView& view, const Selection& selection, const Partners& partners, Picture& picture) {
    for (EventMark& mark : picture.timeline.events)
        mark.isUnmatched = partners.find(mark.seq) != nullptr;
    const auto* event = std::get_if<EventRef>(&selection);
    if (event == nullptr || !view.hasRecord(event->seq))
        return;
    if (const Unmatched* record = partners.find(event->seq))
        picture.explanation.text += " " + partners.describe(*record, view.journal);
    else if (partners.hasMatched(event->seq))
        picture.explanation.text += " It found its partner in the join.";
}

void labelRecords(const RunView& view, const ViewRequest& request, Picture& picture) {
    constexpr std::size_t kMostLabels = 40;
    std::vector<Seq> records;
    std::ranges::transform(picture.timeline.events, std::back_inserter(records), &EventMark::seq);
    for (const PartnerLane& lane : picture.job ? std::span(picture.job->partners.lanes) : std::span<PartnerLane>())
        std::ranges::transform(lane.marks, std::back_inserter(records), &PartnerMark::record);
    const std::string valueField =
        picture.job ? "value" : ShownAggregate(view.policy(), request.aggregate).aggregate().field;
    for (const Seq seq : records.size() <= kMostLabels ? std::span(records) : std::span<Seq>()) {
        const std::string label = inlineFieldOf(view.scenario(), view.journal, seq, kLabelField);
        const std::string value = inlineFieldOf(view.scenario(), view.journal, seq, valueField);
        if (!label.empty())
            picture.timeline.labels[seq] = abridged(label, 24) + (value.empty() ? "" : ": " + abridged(value, 12));
    }
    if (!picture.job || picture.timeline.labels.empty())
        return;
    // A window's result is no record, and lies at another time than those that it was made from.
    const RunCopy run(view);
    for (const EventMark& mark : picture.timeline.events) {
        if (JobView(run).eventTimeOf(mark.seq) != mark.time && picture.timeline.labels.contains(mark.seq))
            picture.timeline.labels[mark.seq] =
                "result with " + abridged(inlineFieldOf(run.scenario, run.journal, mark.seq, kLabelField), 24);
    }
}

void hideWhatIsUntaught(const ViewRequest& request, Timeline& timeline) {
    const auto hideOpenValues = [&](std::vector<WindowShape>& windows) {
        for (WindowShape& window : windows) {
            if (request.hidesAnswers && window.state == WindowState::Open)
                window.label.clear();
        }
    };
    hideOpenValues(timeline.boxes);
    for (Lane& lane : timeline.lanes) {
        hideOpenValues(lane.windows);
        lane.watermark = request.hidesWatermark ? kMinusInfinity : lane.watermark;
    }
    if (request.hidesWatermark) {
        timeline.watermark.clear();
        timeline.partitions.clear();
        timeline.selectedEventWatermark = kMinusInfinity;
    }
}

Counts countFound(const RunView& view, const Matches& matches) {
    Counts counts = matches.counts();
    for (const Window& window : view.engine.windows().places())
        counts.openWindows += view.engine.isOpen(window) && matches.touches(window.key, window.span) ? 1 : 0;
    return counts;
}

} // namespace

ViewRequest withKnownKeys(const RunView& view, ViewRequest request) {
    if (const JobPlan* job = view.policy().job.get()) {
        request.stage = request.stage && *request.stage < job->stages.size() ? *request.stage : usualStage(*job);
        request.focusKey.reset();
        return request;
    }
    request.stage.reset();
    request.kind = request.kind == TimelineKind::Partners ? std::nullopt : request.kind;
    const Names& names = view.journal.names();
    if (request.focusKey) {
        const std::optional<KeyId> id = names.find(*request.focusKey);
        request.focusKey = id ? std::optional(names.referTo(*id)) : std::nullopt;
    }
    if (auto* window = std::get_if<WindowRef>(&request.selection); window != nullptr && window->key != kAllKeys) {
        if (const std::optional<KeyId> id = names.find({window->key, window->keyText}))
            window->key = *id;
        else
            request.selection = {};
    }
    return request;
}

Picture drawPicture(const RunView& view, const ViewRequest& wanted, const Insights& insights) {
    const ViewRequest request = withKnownKeys(view, wanted);
    Picture picture{.policy = view.policy(),
                    .hasKeys = !view.scenario().groupBy.empty(),
                    .hasMadeUpClock = std::ranges::all_of(view.scenario().inputs, hasMadeUpClock),
                    .firesEarly = view.policy().trigger.firesEarly() || view.rules().emission != EmissionRule::AtEnd,
                    .firesAtEnd = view.rules().emission == EmissionRule::AtEnd,
                    .hidesWatermark = request.hidesWatermark,
                    .isOfLesson = request.isOfLesson,
                    .times = view.times,
                    .position = view.position,
                    .counts = view.engine.counts(),
                    .watermark = view.engine.watermark(),
                    .strip = insights.earlier != nullptr ? insights.earlier->strip : drawStrip(view, insights.matches)};
    for (const InputSettings& input : view.scenario().inputs)
        picture.inputNames.push_back(input.name);
    if (insights.matches != nullptr) {
        picture.found = request.stage ? insights.matches->counts() : countFound(view, *insights.matches);
        if (picture.found->records == 1)
            picture.onlyFound = insights.matches->records().front();
    }
    if (request.stage) {
        drawJob(view, request, insights, picture);
        labelRecords(view, request, picture);
        return picture;
    }
    picture.reachWithoutEnd = view.engine.reachWithoutEnd(view.engine.slowestTask());
    picture.extent = usualExtent(view.journal, view.position.seq);
    picture.longDelay = longDelay(view);
    picture.explanation = explain(view, request.selection);
    picture.keyCount = view.journal.names().keyCount();
    if (request.focusKey)
        picture.focusLabel = view.journal.names().keyLabel(request.focusKey->id);
    picture.kind = chooseKind(view, request, insights.isHeldUp, picture);
    picture.timeline.range = rangeInView(view, request, picture);
    drawTimeline(view, request, insights, picture);
    hideWhatIsUntaught(request, picture.timeline);
    labelRecords(view, request, picture);
    if (insights.partners != nullptr)
        addPartners(view, request.selection, *insights.partners, picture);

    std::optional<WindowRecord> selected;
    if (const auto* window = std::get_if<WindowRef>(&request.selection)) {
        selected = window->key == kAllKeys ? std::nullopt : findWindow(view, *window);
        picture.timeline.selectedWindow = selected ? referTo(*selected, view.position) : *window;
    }
    picture.table =
        request.table == TableKind::Errors || request.table == TableKind::Changes || request.table == TableKind::Keys
            ? insightPage(view, request, insights)
            : tablePage(view, request, selected, insights);
    picture.results = chartResults(view, request, picture.timeline, insights.matches);
    if (insights.truth != nullptr) {
        addTruePoints(view, request, *insights.truth, picture.results);
        addTrueValues(view, request.selection, *insights.truth, picture.explanation);
    }
    picture.delays = insights.earlier != nullptr ? insights.earlier->delays : chartDelays(view, insights.matches);
    picture.lag = chartLag(view, picture.timeline);
    return picture;
}

} // namespace tidemark
