#include "timeline/glyphs.h"

#include <QPaintEngine>
#include <QPainter>

namespace tidemark {

void paintDot(QPainter& painter, const QColor& color, QPointF centre, double radius) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawEllipse(centre, radius, radius);
}

void paintFate(QPainter& painter, const Theme& theme, Fate fate, QPointF centre, double radius) {
    const auto at = [&](double x, double y) { return centre + QPointF(x, y) * radius; };
    switch (fate) {
    case Fate::OnTime:
        paintDot(painter, theme.open, centre, radius);
        break;
    case Fate::Late:
        painter.setPen(QPen(theme.late.darker(160), 0.8));
        painter.setBrush(theme.late);
        painter.drawPolygon(QPolygonF({at(0, -1.7), at(1.7, 0), at(0, 1.7), at(-1.7, 0)}));
        break;
    case Fate::Partial:
        painter.setPen(QPen(theme.lost, radius / 2));
        painter.setBrush(theme.card);
        painter.drawPolygon(QPolygonF({at(0, -1.5), at(1.4, 1.1), at(-1.4, 1.1)}));
        break;
    case Fate::Dropped:
    case Fate::Rejected:
        painter.setPen(QPen(theme.lost, radius * 0.7, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(at(-1.2, -1.2), at(1.2, 1.2));
        painter.drawLine(at(-1.2, 1.2), at(1.2, -1.2));
        break;
    case Fate::Unassigned:
        painter.setPen(QPen(theme.muted, radius / 2.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(centre, radius, radius);
        break;
    case Fate::Filtered:
    case Fate::Control:
        painter.setPen(QPen(theme.muted, radius / 2));
        painter.drawLine(at(-1, 0), at(1, 0));
        break;
    }
}

FateStamps::FateStamps(QPainter& painter, const Theme& theme, double radius, bool areMany)
    : m_painter(painter), m_theme(theme), m_radius(radius),
      m_copies(areMany && painter.paintEngine()->type() == QPaintEngine::Raster && !painter.transform().isScaling()) {}

void FateStamps::paint(Fate fate, QPointF centre) {
    if (!m_copies) {
        paintFate(m_painter, m_theme, fate, centre, m_radius);
        return;
    }
    const int half = qCeil(2 * m_radius) + 1;
    QImage& image = m_images[static_cast<std::size_t>(fate)];
    if (image.isNull()) {
        const double ratio = m_painter.device()->devicePixelRatioF();
        image = QImage(QSize(2 * half, 2 * half) * ratio, QImage::Format_ARGB32_Premultiplied);
        image.setDevicePixelRatio(ratio);
        image.fill(Qt::transparent);
        QPainter stamp(&image);
        stamp.setRenderHint(QPainter::Antialiasing);
        paintFate(stamp, m_theme, fate, QPointF(half, half), m_radius);
    }
    m_painter.drawImage(centre.toPoint() - QPoint(half, half), image);
}

void paintEdgeArrow(QPainter& painter, const QColor& color, QPointF tip, QPointF outwards, double radius) {
    const QPointF base = tip - outwards * radius * 2.4;
    const QPointF across = QPointF(outwards.y(), outwards.x()) * radius * 1.5;
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, base + across, base - across}));
}

void paintBadge(QPainter& painter, const Theme& theme, const QRectF& rect, std::size_t number) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.textOf(Tone::Late));
    painter.drawEllipse(rect);
    painter.setPen(theme.card);
    painter.drawText(rect, Qt::AlignCenter, QString::number(number));
}

void paintTag(QPainter& painter, const Theme& theme, const QRectF& rect, const QString& text, const QColor& color) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(withAlpha(theme.card, 0.72));
    painter.drawRoundedRect(rect, 3, 3);
    painter.setPen(color);
    painter.drawText(rect, Qt::AlignCenter | Qt::TextSingleLine, text);
}

} // namespace tidemark
