#include "timeline/hit_test.h"

#include "timeline/delay_view.h"
#include "timeline/partners_view.h"
#include "timeline/watermarks_view.h"
#include "timeline/windows_view.h"
#include "view/tooltips.h"

namespace tidemark {
namespace {

Hit windowHit(const Scene& scene, const WindowShape& window) {
    return {scene.picture.job ? Selection() : referTo(window, scene.picture.position), std::nullopt, std::nullopt,
            tooltipOf(scene.picture, window)};
}

Hit laneHit(const Scene& scene, QPointF point) {
    const auto index = static_cast<std::size_t>((point.y() - scene.lanes.top()) / scene.laneHeight);
    if (index >= scene.timeline.lanes.size())
        return {};
    const Lane& lane = scene.timeline.lanes[index];
    Hit hit{.description = tooltipOf(lane)};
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
        return Hit{.selection = isByRecord(*step.cause) ? Selection(EventRef{step.when.seq}) : Selection(),
                   .description = tooltipOf(scene.picture, step)};
    }
    return std::nullopt;
}

} // namespace

Hit hitTest(const Scene& scene, QPointF point) {
    if (scene.picture.kind == TimelineKind::Delay)
        return delayHit(scene, point);
    if (scene.picture.kind == TimelineKind::Watermarks)
        return watermarkLineHit(scene, point);
    if (scene.picture.kind == TimelineKind::Partners)
        return partnerHit(scene, point);
    if (scene.picture.kind == TimelineKind::Windows)
        return windowRowHit(scene, point);
    if (point.y() >= scene.lanes.top() && point.y() < scene.lanes.bottom())
        return laneHit(scene, point);
    if (!scene.plot.adjusted(-4, -4, 4, 4).contains(point))
        return {};
    if (const EventMark* mark = nearestEvent(scene, point))
        return {EventRef{mark->seq}, *mark, std::nullopt, tooltipOf(scene.picture, *mark)};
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
