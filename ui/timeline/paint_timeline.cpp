#include "model/text.h"
#include "model/time_text.h"
#include "timeline/axis_ticks.h"
#include "timeline/delay_view.h"
#include "timeline/glyphs.h"
#include "timeline/painters.h"
#include "timeline/partners_view.h"
#include "timeline/watermarks_view.h"
#include "timeline/windows_view.h"

#include <QPainter>

#include <cmath>

namespace tidemark {
namespace {

std::vector<std::pair<double, QString>> verticalTicks(const Scene& scene) {
    const Heights heights = scene.timeline.heights;
    const double count = scene.plot.height() / (scene.metrics.height() * 2.6);
    std::vector<std::pair<double, QString>> ticks;
    if (scene.timeline.axis == VerticalAxis::Arrival) {
        const TimeSpan range{Timestamp(toDuration(heights.low)), Timestamp(toDuration(heights.high))};
        for (const TimeTick& tick : timeTicks(range, count, scene.picture.times))
            ticks.emplace_back(static_cast<double>(toMicros(tick.time)), tick.label);
        return ticks;
    }
    const bool isDelay = scene.timeline.axis == VerticalAxis::Delay;
    const double least = std::max((heights.high - heights.low) / std::max(count, 1.0), 1.0);
    const double step = isDelay ? static_cast<double>(roundStep(toDuration(least)).count()) : roundNumberStep(least);
    for (double height = std::ceil(heights.low / step) * step; height <= heights.high; height += step)
        ticks.emplace_back(height, QString::fromStdString(isDelay ? formatDuration(toDuration(height))
                                                                  : "#" + formatCount(std::llround(height))));
    return ticks;
}

QString axisTitle(const Scene& scene) {
    if (scene.timeline.axis == VerticalAxis::Order)
        return QObject::tr("arrival order");
    if (scene.timeline.axis == VerticalAxis::Delay)
        return scene.picture.hasMadeUpClock ? QObject::tr("behind the newest event") : QObject::tr("delay");
    return scene.picture.hasMadeUpClock ? QObject::tr("arrival time (made up)") : QObject::tr("arrival time");
}

/// A line for each batch that has run.
void paintBatches(QPainter& painter, const Scene& scene) {
    if (!drawsBatches(scene.picture))
        return;
    const Duration interval = scene.picture.policy.engine.batchInterval;
    const Timestamp first = std::max(Timestamp(toDuration(scene.timeline.heights.low)), scene.picture.times.origin);
    const Timestamp last = std::min(Timestamp(toDuration(scene.timeline.heights.high)), scene.picture.position.clock);
    painter.setPen(QPen(scene.theme.muted, 1.2, Qt::DotLine));
    for (Timestamp at((floorDiv(toMicros(first), interval.count()) + 1) * interval); at <= last;
         at = plus(at, interval))
        painter.drawLine(scene.line(scene.timeline.range, {0, at}));
}

/// The line on which an event with no delay lies, and the line of the playhead.
void paintGuides(QPainter& painter, const Scene& scene) {
    const TimeSpan range = scene.timeline.range;
    if (scene.timeline.axis != VerticalAxis::Order) {
        painter.setPen(QPen(withAlpha(scene.theme.muted, 0.55), 1, Qt::DashLine));
        painter.drawLine(scene.point(range.start, {0, range.start}), scene.point(range.end, {0, range.end}));
    }
    const QLineF now = scene.line(range, scene.picture.position);
    painter.setPen(QPen(scene.theme.muted, 1.2));
    painter.drawLine(now);
}

void paintLabels(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    LabelSpace space(scene.plot);
    paintEventLabels(painter, scene, highlight, space);
    paintBoxLabels(painter, scene, space);
    painter.setPen(QPen(scene.theme.muted, 1.2));
    painter.setBrush(Qt::NoBrush);
    for (const EventMark& mark : scene.timeline.events) {
        if (mark.isUnmatched && !scene.isBeyondEdge(mark))
            painter.drawEllipse(scene.point(mark), 6 * scene.scale, 6 * scene.scale);
    }
    const QLineF now = scene.line(scene.timeline.range, scene.picture.position);
    const QString text = QObject::tr("now");
    const QSizeF size(scene.metrics.horizontalAdvance(text) + 8, scene.metrics.height());
    const QPointF above(0, -size.height() - 1);
    const QPointF right = now.p2() - QPointF(size.width() + 1, 0);
    painter.setPen(scene.theme.muted);
    if (const auto rect = space.take(size, {now.p1() + above, now.p1(), right + above, right}))
        painter.drawText(*rect, Qt::AlignCenter, text);
}

} // namespace

void paintRange(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    if (!highlight.range)
        return;
    const QRectF band(QPointF(scene.x(highlight.range->start), scene.plot.top()),
                      QPointF(scene.x(highlight.range->end), scene.lanes.bottom()));
    painter.fillRect(band & (scene.plot | scene.lanes), withAlpha(scene.theme.text, 0.08));
}

void paintTimeAxis(QPainter& painter, const Scene& scene) {
    const QRectF& plot = scene.plot;
    const double baseline = scene.lanes.bottom() + 4 + scene.metrics.ascent();
    const bool isOfArrivals =
        goesByArrival(scene.picture.kind) || (scene.picture.job && scene.picture.job->partners.usesArrivals);
    const QString title = isOfArrivals                                     ? QObject::tr("arrival time")
                          : scene.picture.policy.time == TimeDomain::Event ? QObject::tr("event time")
                                                                           : QObject::tr("time");
    const double titleEnd = scene.bounds.left() + 10 + scene.metrics.horizontalAdvance(title);
    painter.setPen(scene.theme.muted);
    painter.drawText(QPointF(scene.bounds.left() + 4, baseline), title);
    const double labelWidth =
        scene.metrics.horizontalAdvance(scene.picture.times.base == TimeBase::Seconds ? "1000.5s" : "00:00:00.000") +
        16;
    for (const TimeTick& tick : timeTicks(scene.timeline.range, plot.width() / labelWidth, scene.picture.times)) {
        const double x = std::round(scene.x(tick.time));
        painter.fillRect(QRectF(x, plot.top(), 1, scene.lanes.bottom() - plot.top()), scene.theme.grid);
        const double width = scene.metrics.horizontalAdvance(tick.label);
        if (x + width / 2 < scene.bounds.right() && x - width / 2 > titleEnd)
            painter.drawText(QPointF(x - width / 2, baseline), tick.label);
    }
    if (scene.lanes.height() > 0)
        painter.fillRect(QRectF(scene.bounds.left(), std::round(scene.lanes.top() - 4), scene.bounds.width(), 1),
                         scene.theme.border);
}

void paintVerticalTick(QPainter& painter, const Scene& scene, double y, const QString& label) {
    const double line = scene.metrics.height();
    painter.fillRect(QRectF(scene.plot.left(), y, scene.plot.width(), 1), scene.theme.grid);
    painter.setPen(scene.theme.muted);
    painter.drawText(QRectF(scene.bounds.left(), y - line / 2, scene.plot.left() - 6 - scene.bounds.left(), line),
                     Qt::AlignRight | Qt::AlignVCenter, label);
}

void paintVerticalTitle(QPainter& painter, const Scene& scene, const QString& title) {
    painter.save();
    painter.setPen(scene.theme.muted);
    painter.translate(scene.bounds.left() + 4, scene.plot.bottom());
    painter.rotate(-90);
    painter.drawText(QRectF(0, 0, scene.plot.height(), scene.metrics.height()), Qt::AlignCenter,
                     scene.metrics.elidedText(title, Qt::ElideRight, scene.plot.height()));
    painter.restore();
}

void paintAxes(QPainter& painter, const Scene& scene) {
    paintTimeAxis(painter, scene);
    for (const auto& [height, label] : verticalTicks(scene))
        paintVerticalTick(painter, scene, std::round(scene.y(height)), label);
    paintVerticalTitle(painter, scene, axisTitle(scene));
}

namespace {

/// Along the top of the plot, and around the window in its key's lane.
void paintMismatches(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    const std::vector<Lane>& lanes = scene.timeline.lanes;
    LabelSpace tips(scene.plot.adjusted(-9, 0, 9, 0));
    bool isThinned = false;
    for (const MarkedWindow& window : highlight.mismatches) {
        const double left = scene.x(window.extent.start);
        const double right = scene.x(window.extent.end);
        const QPointF tip((left + right) / 2, scene.plot.top() + 7 * scene.scale);
        painter.setPen(Qt::NoPen);
        painter.setBrush(scene.theme.text);
        if (tips.take({14 * scene.scale, 1}, {tip - QPointF(7 * scene.scale, 0)}))
            painter.drawPolygon(
                QPolygonF({tip, tip + QPointF(-4, -7) * scene.scale, tip + QPointF(4, -7) * scene.scale}));
        else
            isThinned = isThinned || scene.plot.contains(tip);
        const auto lane = std::ranges::find(lanes, KeyRef{0, window.key}, &Lane::key) - lanes.begin();
        if (lane == std::ssize(lanes) || lane >= scene.laneCapacity || right < scene.plot.left() ||
            left > scene.plot.right())
            continue;
        const QRectF row = scene.laneRect(static_cast<std::size_t>(lane));
        painter.setPen(QPen(scene.theme.text, 1.2, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        if (right - left > 6)
            painter.drawRect(QRectF(left, row.top() + 1, right - left, row.height() - 2) & row);
    }
    if (const QString note = QObject::tr("▾ may stand for several mismatches"); isThinned)
        paintTag(painter, scene.theme,
                 {scene.plot.topLeft() + QPointF(2, 9 * scene.scale),
                  QSizeF(scene.metrics.horizontalAdvance(note) + 6, scene.metrics.height())},
                 note, scene.theme.muted);
}

std::vector<Layer> arrivalLayers(const Scene& scene, const Highlight& highlight) {
    return {{std::nullopt,
             [&](QPainter& painter) {
                 painter.setRenderHint(QPainter::Antialiasing, false);
                 paintAxes(painter, scene);
                 paintRange(painter, scene, highlight);
                 paintLaneNames(painter, scene, highlight);
             }},
            {scene.plot,
             [&](QPainter& painter) {
                 paintBoxes(painter, scene, highlight);
                 paintBatches(painter, scene);
                 paintGuides(painter, scene);
             }},
            {std::nullopt, [&](QPainter& painter) { paintOrdinaryEvents(painter, scene); }},
            {scene.plot,
             [&](QPainter& painter) {
                 paintPartitions(painter, scene);
                 paintWatermark(painter, scene);
                 paintFiringBars(painter, scene, highlight);
                 paintSelectedLag(painter, scene);
             }},
            {std::nullopt,
             [&](QPainter& painter) {
                 paintLabels(painter, scene, highlight);
                 paintNotableEvents(painter, scene);
                 paintSelectedEvent(painter, scene);
                 paintCallout(painter, scene, highlight);
             }},
            {scene.lanes.adjusted(0, -3, 0, 2), [&](QPainter& painter) { paintLanes(painter, scene, highlight); }}};
}

} // namespace

std::vector<Layer> timelineLayers(const Scene& scene, const Highlight& highlight) {
    const TimelineKind kind = scene.picture.kind;
    std::vector<Layer> layers = (kind == TimelineKind::Delay        ? delayLayers
                                 : kind == TimelineKind::Watermarks ? watermarkLayers
                                 : kind == TimelineKind::Windows    ? windowRowLayers
                                 : kind == TimelineKind::Partners   ? partnerLayers
                                                                    : arrivalLayers)(scene, highlight);
    if (!highlight.mismatches.empty())
        layers.push_back(
            {scene.plot | scene.lanes, [&](QPainter& painter) { paintMismatches(painter, scene, highlight); }});
    return layers;
}

void paintLayer(QPainter& painter, const Scene& scene, const Layer& layer) {
    painter.save();
    painter.setFont(scene.font);
    painter.setRenderHint(QPainter::Antialiasing);
    if (layer.clip)
        painter.setClipRect(layer.clip->toAlignedRect());
    layer.paint(painter);
    painter.restore();
}

void paintTimeline(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    for (const Layer& layer : timelineLayers(scene, highlight))
        paintLayer(painter, scene, layer);
}

} // namespace tidemark
