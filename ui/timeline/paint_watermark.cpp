#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

namespace tidemark {
namespace {

QPointF watermarkPoint(const Scene& scene, Timestamp value, Position when) {
    const TimeSpan range = scene.timeline.range;
    return scene.point(std::clamp(value, minus(range.start, range.length()), plus(range.end, range.length())), when);
}

/// Segment by segment: joining a long, wide, smoothed path is many times slower.
void paintSteps(QPainter& painter, const Scene& scene, const std::vector<WatermarkPoint>& steps, const QPen& pen) {
    QPen idlePen(pen.color(), 3.5 * scene.scale, Qt::DotLine, Qt::FlatCap);
    painter.setPen(pen);
    for (std::size_t index = 1; index < steps.size(); ++index) {
        const WatermarkPoint& previous = steps[index - 1];
        const WatermarkPoint& step = steps[index];
        Position leaves = step.when;
        if (step.isRamp)
            leaves.clock = std::max(previous.when.clock, minus(step.when.clock, elapsed(previous.value, step.value)));
        if (step.wasIdle != previous.wasIdle)
            painter.setPen(step.wasIdle ? idlePen : pen);
        const QPointF corner = watermarkPoint(scene, previous.value, leaves);
        painter.drawLine(watermarkPoint(scene, previous.value, previous.when), corner);
        painter.drawLine(corner, watermarkPoint(scene, step.value, step.when));
    }
}

} // namespace

void paintPartitions(QPainter& painter, const Scene& scene) {
    const std::vector<PartitionPath>& paths = scene.timeline.partitions;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        // An input that is one partition has the colour of its dots; the others have colours that no dot has.
        const std::vector<std::string>& inputs = scene.picture.inputNames;
        const auto input = static_cast<std::size_t>(std::ranges::find(inputs, paths[index].label) - inputs.begin());
        const QColor color =
            scene.theme.series(input < inputs.size() && inputs.size() > 1 ? input : inputs.size() + index);
        const std::vector<WatermarkPoint>& points = paths[index].points;
        paintSteps(painter, scene, points, QPen(withAlpha(color, 0.85), 1.2 * scene.scale));
        if (paths.size() == 1 && scene.timeline.taskName.empty())
            continue;
        // Events come after they happen, so the lower right corner is free for the names.
        const bool isIdle = paths[index].isIdle;
        const bool isUnheard = !points.empty() && points.back().value == kMinusInfinity;
        const QString text = "― " + QString::fromStdString(paths[index].label) +
                             (isIdle      ? QObject::tr(", idle")
                              : isUnheard ? QObject::tr(", nothing yet")
                                          : "");
        QRectF rect(0, 0, scene.metrics.horizontalAdvance(text) + 6, scene.metrics.height());
        rect.moveBottomRight(scene.plot.bottomRight() -
                             QPointF(2, static_cast<double>(paths.size() - 1 - index) * rect.height() + 2));
        paintTag(painter, scene.theme, rect, text, color);
    }
}

void paintWatermark(QPainter& painter, const Scene& scene) {
    const std::vector<WatermarkPoint>& steps = scene.timeline.watermark;
    const QPen pen(scene.theme.watermark, (steps.size() > 200 ? 1 : 2) * scene.scale, Qt::SolidLine, Qt::SquareCap);
    paintSteps(painter, scene, steps, pen);
    if (scene.picture.policy.time == TimeDomain::Processing && scene.timeline.axis != VerticalAxis::Order &&
        !scene.picture.hidesWatermark) {
        const Timestamp start = scene.timeline.range.start;
        const Timestamp until = std::min(scene.timeline.range.end, scene.picture.position.clock);
        painter.drawLine(watermarkPoint(scene, start, {0, start}), watermarkPoint(scene, until, {0, until}));
    }
}

} // namespace tidemark
