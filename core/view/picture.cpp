#include "view/picture.h"

#include "model/decode_plan.h"
#include "model/text.h"
#include "view/chart_data.h"
#include "view/event_marks.h"
#include "view/insight_pages.h"
#include "view/partition_paths.h"
#include "view/table_pages.h"
#include "view/viewport.h"
#include "view/window_shapes.h"

#include <algorithm>

namespace tidemark {
namespace {

/// The scrubber goes by records, not time, so that a silence or an absurd clock cannot swallow it.
ScrubberData drawScrubber(const RunView& view) {
    constexpr Seq kMostTicks = 400;
    const Seq before = view.journal.firstSeq() - 1;
    const Seq retained = std::max<Seq>(view.journal.lastSeq() - before, 1);
    const auto shareAt = [&](Seq seq) { return static_cast<double>(seq - before) / static_cast<double>(retained); };
    const auto ticksOf = [&](const SharedLog<NotableEvent>& events) {
        std::vector<double> ticks;
        const std::int64_t end = countThrough(events, view.position.seq);
        for (std::int64_t index = countThrough(events, before); index < end;
             index = countThrough(events, events[index].seq + retained / kMostTicks))
            ticks.push_back(shareAt(events[index].seq));
        return ticks;
    };
    return {shareAt(view.position.seq), ticksOf(view.log().lostEvents()), ticksOf(view.log().lateEvents())};
}

void drawTimeline(const RunView& view, const ViewRequest& request, Picture& picture) {
    Timeline& timeline = picture.timeline;
    timeline.range = chooseRange(view, request, picture.extent);
    timeline.axis = request.axis.value_or(picture.hasMadeUpClock ? VerticalAxis::Order : VerticalAxis::Arrival);
    // A box at the edge may have been opened by an event outside the range.
    collectEvents(view, request.focusId(),
                  std::min(view.engine.grid() ? view.windowTraits().length : kZeroDuration, timeline.range.length()),
                  timeline);
    timeline.heights = request.heights ? *request.heights : fitHeights(view, timeline);
    const std::vector<KeyId> boxed = keysWithBoxes(view, request, timeline.range);
    if (view.engine.hasTasks()) {
        timeline.task = boxed.empty() ? view.engine.slowestTask() : view.engine.taskOf(boxed.front());
        if (hasSeveralTasks(view) && timeline.task != kNoTask)
            timeline.taskName = abridged(view.partitionLabel(timeline.task), 24);
    }
    if (view.usesEventTime()) {
        timeline.watermark = traceWatermarkPath(view, timeline.task, timeline.range);
        timeline.partitions = tracePartitions(view, timeline.task, timeline.range);
    }
    drawBoxes(view, request, boxed, timeline);
    drawLanes(view, request, timeline);

    const auto* event = std::get_if<EventRef>(&request.selection);
    if (event != nullptr && view.hasRecord(event->seq) && isEvent(view.journal.event(event->seq))) {
        timeline.selectedEvent = markOf(view, event->seq);
        timeline.selectedEventWatermark = view.watermarkBefore(event->seq);
    }
}

} // namespace

ViewRequest withKnownKeys(const RunView& view, ViewRequest request) {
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
                    .times = view.times,
                    .position = view.position,
                    .counts = view.engine.counts(),
                    .watermark = view.engine.watermark(),
                    .extent = usualExtent(view.journal, view.position.seq),
                    .longDelay = longDelay(view),
                    .scrubber = drawScrubber(view),
                    .explanation = explain(view, request.selection)};
    for (const InputSettings& input : view.scenario().inputs)
        picture.inputNames.push_back(input.name);
    drawTimeline(view, request, picture);

    std::optional<WindowRecord> selected;
    if (const auto* window = std::get_if<WindowRef>(&request.selection)) {
        selected = window->key == kAllKeys ? std::nullopt : findWindow(view, *window);
        picture.timeline.selectedWindow = selected ? referTo(*selected, view.position) : *window;
    }
    picture.table = request.table == TableKind::Errors || request.table == TableKind::Changes
                        ? insightPage(view, request, insights)
                        : tablePage(view, request, selected);
    picture.results = chartResults(view, request, picture.timeline);
    if (insights.truth != nullptr) {
        addTruePoints(view, request, *insights.truth, picture.results);
        addTrueValues(view, request.selection, *insights.truth, picture.explanation);
    }
    picture.delays = chartDelays(view);
    picture.lag = chartLag(view, picture.timeline);
    return picture;
}

} // namespace tidemark
