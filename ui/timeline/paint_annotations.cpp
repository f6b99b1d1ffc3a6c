#include "model/time_text.h"
#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {
namespace {

/// A ring around a point, with bold text over it.
struct Pointer {
    QPointF point;
    QString text;
    double radius;
    QFont font;
    QRectF tag;

    Pointer(const Scene& scene, QPointF centre, QString caption)
        : point(centre), text(std::move(caption)), radius(9 * scene.scale), font(scene.font) {
        font.setBold(true);
        tag = {0, 0, QFontMetricsF(font).horizontalAdvance(text) + 8, scene.metrics.height()};
        tag.moveCenter(point - QPointF(0, radius + tag.height() / 2 + 2));
        if (tag.top() < scene.bounds.top())
            tag.moveTop(point.y() + radius + 2);
        tag.moveLeft(std::max(scene.plot.left(), std::min(tag.left(), scene.plot.right() - tag.width())));
    }

    QRectF ring() const { return {point - QPointF(radius, radius), point + QPointF(radius, radius)}; }

    void paint(QPainter& painter, const Scene& scene, const QPen& pen, const QColor& color) const {
        painter.setPen(pen);
        painter.drawEllipse(ring());
        painter.setFont(font);
        paintTag(painter, scene.theme, tag, text, color);
        painter.setFont(scene.font);
    }
};

std::optional<Pointer> selectionPointer(const Scene& scene) {
    if (!scene.timeline.selectedEvent)
        return std::nullopt;
    const EventMark& mark = *scene.timeline.selectedEvent;
    const QPointF point = scene.point(mark);
    const QPointF exact = scene.point(mark.time, mark.position());
    if (exact.x() != point.x() && exact.y() != point.y())
        return std::nullopt;
    QString text = scene.timeline.labels.contains(mark.seq) ? QString::fromStdString(scene.timeline.labels.at(mark.seq))
                                                            : QString("#%1").arg(mark.seq);
    if (const Timestamp watermark = scene.timeline.selectedEventWatermark; watermark > mark.time)
        text +=
            QObject::tr(" (%1 behind)").arg(QString::fromStdString(describeDuration(elapsed(mark.time, watermark))));
    return Pointer(scene, point, text);
}

std::optional<Pointer> calloutPointer(const Scene& scene, const Highlight& highlight) {
    if (!highlight.callout)
        return std::nullopt;
    const Callout& callout = *highlight.callout;
    return Pointer(scene, scene.point({callout.time, callout.when.clock, callout.when.seq}),
                   QString::fromStdString(callout.text));
}

} // namespace

void paintSelectedLag(QPainter& painter, const Scene& scene) {
    const std::optional<EventMark>& mark = scene.timeline.selectedEvent;
    if (!mark || scene.timeline.selectedEventWatermark <= mark->time)
        return;
    painter.setPen(QPen(scene.theme.textOf(toneOf(mark->fate)), 1, Qt::DashLine));
    painter.drawLine(scene.line({mark->time, scene.timeline.selectedEventWatermark}, mark->position()));
}

void paintSelectedEvent(QPainter& painter, const Scene& scene) {
    const std::optional<Pointer> pointer = selectionPointer(scene);
    if (!pointer)
        return;
    const Fate fate = scene.timeline.selectedEvent->fate;
    painter.setBrush(scene.theme.card);
    pointer->paint(painter, scene, QPen(scene.theme.text, 1.5), scene.theme.textOf(toneOf(fate)));
    if (fate == Fate::OnTime)
        paintDot(painter, scene.theme.series(scene.timeline.selectedEvent->input), pointer->point, 3.2 * scene.scale);
    else
        paintFate(painter, scene.theme, fate, pointer->point, 3.2 * scene.scale);
}

void paintCallout(QPainter& painter, const Scene& scene, const Highlight& highlight) {
    painter.setBrush(Qt::NoBrush);
    if (const std::optional<Pointer> pointer = calloutPointer(scene, highlight))
        pointer->paint(painter, scene, QPen(scene.theme.text, 1.5 * scene.scale, Qt::DotLine), scene.theme.text);
}

void paintEventLabels(QPainter& painter, const Scene& scene, const Highlight& highlight, LabelSpace& space) {
    for (const auto& pointer : {selectionPointer(scene), calloutPointer(scene, highlight)}) {
        if (pointer) {
            space.block(pointer->tag);
            space.block(pointer->ring());
        }
    }
    const double gap = 5 * scene.scale;
    std::vector<std::pair<QPointF, QString>> labels;
    for (const EventMark& mark : scene.timeline.events) {
        if (!scene.timeline.labels.contains(mark.seq) || !scene.isShown(mark))
            continue;
        space.block({scene.point(mark) - QPointF(gap, gap), QSizeF(2 * gap, 2 * gap)});
        if (!scene.timeline.selectedEvent || scene.timeline.selectedEvent->seq != mark.seq)
            labels.emplace_back(scene.point(mark), QString::fromStdString(scene.timeline.labels.at(mark.seq)));
    }
    for (const auto& [point, text] : labels) {
        const QSizeF size(scene.metrics.horizontalAdvance(text) + 4, scene.metrics.height());
        const double right = point.x() + gap + 1;
        const double centred = point.x() - size.width() / 2;
        const double above = point.y() - gap - 1 - size.height();
        if (const std::optional<QRectF> rect =
                space.take(size, {{right, point.y() - size.height() / 4},
                                  {centred, point.y() + gap + 1},
                                  {centred, above},
                                  {point.x() - gap - 1 - size.width(), point.y() - size.height() / 2},
                                  {right, point.y() - size.height()},
                                  {point.x(), above}}))
            paintTag(painter, scene.theme, *rect, text, scene.theme.text);
    }
}

} // namespace tidemark
