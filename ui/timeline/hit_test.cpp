#include "timeline/hit_test.h"

#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {
namespace {

Hit eventHit(const Scene& scene, const EventMark& mark) {
    const TimeDisplay& times = scene.picture.times;
    std::string text =
        fmt::format("Event #{}: {}\nevent time {}", mark.seq, labelOf(mark.fate), times.exact(mark.time));
    if (!scene.picture.hasMadeUpClock)
        text += fmt::format("\narrival {}, a delay of {}", times.exact(mark.arrival),
                            describeDuration(elapsed(mark.time, mark.arrival)));
    if (scene.picture.inputNames.size() > 1)
        text += "\nfrom " + scene.picture.inputNames[mark.input];
    return {EventRef{mark.seq}, mark, std::nullopt, text};
}

Hit windowHit(const Scene& scene, const WindowShape& window) {
    const Picture& picture = scene.picture;
    std::string text = fmt::format("Window {}: {}", picture.times.span(window.extent), labelOf(window.state));
    if (!window.label.empty())
        text += fmt::format("\n{}, from {}", window.label, countOf(window.count, "event"));
    if (window.ended)
        text += "\ndue at " + picture.times.exact(window.ended->clock);
    else if (picture.policy.window.isTimed())
        text += fmt::format("\nfires when the {} reaches {}",
                            picture.policy.time == TimeDomain::Event ? "watermark" : "clock",
                            picture.times.exact(window.extent.end));
    return {referTo(window, picture.position), std::nullopt, std::nullopt, text};
}

Hit laneHit(const Scene& scene, QPointF point) {
    const auto index = static_cast<std::size_t>((point.y() - scene.lanes.top()) / scene.laneHeight);
    if (index >= scene.timeline.lanes.size())
        return {};
    const Lane& lane = scene.timeline.lanes[index];
    Hit hit{.description = fmt::format("{}: {}, {} lost\nClick to show this key alone, or all keys again", lane.label,
                                       countOf(lane.events, "event"), formatCount(lane.lost))};
    const std::vector<QRectF> cells = scene.laneCells(index);
    for (std::size_t cell = 0; cell < cells.size(); ++cell) {
        if (point.x() >= scene.lanes.left() && cells[cell].contains(point))
            hit = windowHit(scene, lane.windows[cell]);
    }
    hit.lane = lane.key;
    return hit;
}

const EventMark* nearestEvent(const Scene& scene, QPointF point) {
    const EventMark* nearest = nullptr;
    double least = 8 * scene.scale;
    for (const EventMark& mark : scene.timeline.events) {
        // In a crowd, the late or lost event is the one that is meant.
        const double distance = QLineF(scene.point(mark), point).length() - (isNotable(mark) ? 3 : 0);
        if (distance < least && scene.isShown(mark)) {
            least = distance;
            nearest = &mark;
        }
    }
    return nearest;
}

/// The step whose tread is under the pointer.
std::optional<Hit> watermarkHit(const Scene& scene, QPointF point) {
    const std::vector<WatermarkPoint>& steps = scene.timeline.watermark;
    for (std::size_t index = 1; index < steps.size(); ++index) {
        const WatermarkPoint& step = steps[index];
        const QLineF tread = scene.line({steps[index - 1].value, step.value}, step.when);
        if (!step.cause || !QRectF(tread.p1(), tread.p2()).normalized().adjusted(-2, -3, 2, 3).contains(point))
            continue;
        const TimeDisplay& times = scene.picture.times;
        return Hit{.selection = step.cause == WatermarkCause::Record ? Selection(EventRef{step.when.seq}) : Selection(),
                   .description = fmt::format("At {}, {} moved the watermark to {}", times.exact(step.when.clock),
                                              describeMover(*step.cause, step.when.seq), times.exact(step.value))};
    }
    return std::nullopt;
}

} // namespace

Hit hitTest(const Scene& scene, QPointF point) {
    if (point.y() >= scene.lanes.top() && point.y() < scene.lanes.bottom())
        return laneHit(scene, point);
    if (!scene.plot.adjusted(-4, -4, 4, 4).contains(point))
        return {};
    if (const EventMark* mark = nearestEvent(scene, point))
        return eventHit(scene, *mark);
    if (std::optional<Hit> step = watermarkHit(scene, point))
        return *step;
    // Of overlapping windows, the first is the one whose bar is overhead.
    for (const WindowShape& box : scene.timeline.boxes) {
        if (scene.outline(box).containsPoint(point, Qt::OddEvenFill))
            return windowHit(scene, box);
    }
    return {};
}

} // namespace tidemark
