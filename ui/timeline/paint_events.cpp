#include "model/time_text.h"
#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {
namespace {

/// Above this many, events become specks whose overlap shows density.
constexpr std::ptrdiff_t kMostDots = 1200;

bool isNotable(const EventMark& mark) {
    return mark.fate == Fate::Late || isLost(mark.fate);
}

QColor colorOf(const Scene& scene, const EventMark& mark) {
    return mark.fate == Fate::OnTime ? scene.theme.series(mark.input) : scene.theme.of(toneOf(mark.fate));
}

void paintAtEdge(QPainter& painter, const Scene& scene, const EventMark& mark, double radius) {
    const TimeSpan range = scene.timeline.range;
    const bool isJustOutside =
        !range.contains(mark.time) &&
        TimeSpan{minus(range.start, range.length()), plus(range.end, range.length())}.contains(mark.time);
    const QPointF exact = scene.point(mark.time, mark.position());
    const QPointF edge = scene.point(mark);
    const bool isBeside = exact.x() != edge.x();
    // An ordinary event that is merely scrolled out of view needs no marker, nor does one off a corner.
    if ((isJustOutside && !isNotable(mark)) ||
        (isBeside && exact.y() != edge.y() && scene.timeline.axis != VerticalAxis::Delay))
        return;
    const QPointF outwards =
        isBeside ? QPointF(exact.x() < edge.x() ? -1 : 1, 0) : QPointF(0, exact.y() < edge.y() ? -1 : 1);
    paintEdgeArrow(painter, colorOf(scene, mark), edge, outwards, radius);
}

/// Adds up the specks in an image, which is far quicker than painting each.
void paintDensity(QPainter& painter, const Scene& scene) {
    const QRect area = scene.plot.toAlignedRect().adjusted(0, 0, 2, 2);
    QImage image(area.size(), QImage::Format_ARGB32);
    image.fill(Qt::transparent);
    for (const EventMark& mark : scene.timeline.events) {
        const QPointF point = scene.point(mark.time, mark.position());
        if (isNotable(mark) || !scene.plot.contains(point))
            continue;
        const QRgb color = colorOf(scene, mark).rgb() & RGB_MASK;
        const QPoint pixel = QPoint(static_cast<int>(point.x()), static_cast<int>(point.y())) - area.topLeft();
        for (int row = pixel.y(); row < pixel.y() + 2; ++row) {
            auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(row)) + pixel.x();
            for (QRgb& speck : std::span(pixels, 2))
                speck = color | static_cast<QRgb>(std::min(255, std::max(qAlpha(speck), 70) + 45)) << 24;
        }
    }
    painter.drawImage(area.topLeft() - QPoint(1, 1), image);
}

} // namespace

void paintOrdinaryEvents(QPainter& painter, const Scene& scene) {
    const std::vector<EventMark>& events = scene.timeline.events;
    const std::ptrdiff_t ordinary = std::ssize(events) - std::ranges::count_if(events, isNotable);
    const double radius = (ordinary > 300 ? 2.2 : 3.2) * scene.scale;
    if (ordinary > kMostDots)
        paintDensity(painter, scene);
    for (const EventMark& mark : events) {
        if (isNotable(mark))
            continue;
        if (scene.isBeyondEdge(mark))
            paintAtEdge(painter, scene, mark, 3.2 * scene.scale);
        else if (ordinary <= kMostDots && mark.fate == Fate::OnTime)
            paintDot(painter, colorOf(scene, mark), scene.point(mark), radius);
        else if (ordinary <= kMostDots)
            paintFate(painter, scene.theme, mark.fate, scene.point(mark), radius);
    }
}

void paintNotableEvents(QPainter& painter, const Scene& scene) {
    const std::vector<EventMark>& events = scene.timeline.events;
    const std::ptrdiff_t notable = std::ranges::count_if(events, isNotable);
    // Lost events last, so that nothing covers them. Of marks on nearly the same spot, one is enough.
    const double notableRadius = (notable > 150 ? 2 : 3.2) * scene.scale;
    const auto columns = static_cast<std::size_t>(scene.bounds.right() / 3) + 1;
    painter.setRenderHint(QPainter::Antialiasing, notable <= 400);
    for (const bool lost : {false, true}) {
        std::vector<bool> isPainted(columns * (static_cast<std::size_t>(scene.bounds.bottom() / 3) + 8));
        for (const EventMark& mark : events) {
            if (!isNotable(mark) || isLost(mark.fate) != lost)
                continue;
            const QPointF point = scene.point(mark);
            const std::size_t spot =
                static_cast<std::size_t>(point.y() / 3) * columns + static_cast<std::size_t>(point.x() / 3);
            if (spot >= isPainted.size() || (notable > 150 && isPainted[spot]))
                continue;
            isPainted[spot] = true;
            if (scene.isBeyondEdge(mark))
                paintAtEdge(painter, scene, mark, notableRadius);
            else
                paintFate(painter, scene.theme, mark.fate, point, notableRadius);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing);
}

void paintSelectedEvent(QPainter& painter, const Scene& scene) {
    if (!scene.timeline.selectedEvent)
        return;
    const EventMark& mark = *scene.timeline.selectedEvent;
    const QPointF point = scene.point(mark);
    const QPointF exact = scene.point(mark.time, mark.position());
    if (exact.x() != point.x() && exact.y() != point.y())
        return;
    const QColor color = scene.theme.textOf(toneOf(mark.fate));
    QString text = QString("#%1").arg(mark.seq);
    const Timestamp watermark = scene.timeline.selectedEventWatermark;
    if (watermark > mark.time) {
        painter.setClipRect(scene.plot);
        painter.setPen(QPen(color, 1, Qt::DashLine));
        painter.drawLine(scene.line({mark.time, watermark}, mark.position()));
        painter.setClipping(false);
        text +=
            QObject::tr(" · %1 behind").arg(QString::fromStdString(describeDuration(elapsed(mark.time, watermark))));
    }
    const double ring = 9 * scene.scale;
    painter.setPen(QPen(scene.theme.text, 1.5));
    painter.setBrush(scene.theme.card);
    painter.drawEllipse(point, ring, ring);
    paintFate(painter, scene.theme, mark.fate, point, 3.2 * scene.scale);

    QFont bold = scene.font;
    bold.setBold(true);
    QRectF rect(0, 0, QFontMetricsF(bold).horizontalAdvance(text) + 8, scene.metrics.height());
    rect.moveCenter(point - QPointF(0, ring + rect.height() / 2 + 2));
    if (rect.top() < scene.bounds.top())
        rect.moveTop(point.y() + ring + 2);
    rect.moveLeft(std::max(scene.plot.left(), std::min(rect.left(), scene.plot.right() - rect.width())));
    painter.setFont(bold);
    paintTag(painter, scene.theme, rect, text, color);
    painter.setFont(scene.font);
}

} // namespace tidemark
