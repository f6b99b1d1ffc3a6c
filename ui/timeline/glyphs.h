#pragma once

#include "state/theme.h"

#include <QImage>

class QPainter;

namespace tidemark {

/// Each fate has its own shape as well as its own colour.
void paintFate(QPainter& painter, const Theme& theme, Fate fate, QPointF centre, double radius);

/// Paints many marks of one size. On a screen, it draws each kind once and then copies that, which is far quicker.
class FateStamps {
public:
    FateStamps(QPainter& painter, const Theme& theme, double radius, bool areMany);

    void paint(Fate fate, QPointF centre);

private:
    QPainter& m_painter;
    const Theme& m_theme;
    double m_radius;
    bool m_copies;
    std::array<QImage, kFates.size()> m_images;
};

void paintDot(QPainter& painter, const QColor& color, QPointF centre, double radius);
/// For something beyond the edge, in the direction `outwards`.
void paintEdgeArrow(QPainter& painter, const QColor& color, QPointF tip, QPointF outwards, double radius);
/// The number of a finding, in a disc.
void paintBadge(QPainter& painter, const Theme& theme, const QRectF& rect, std::size_t number);
/// Text on a patch of background, so that it can be read over marks and lines.
void paintTag(QPainter& painter, const Theme& theme, const QRectF& rect, const QString& text, const QColor& color);

} // namespace tidemark
