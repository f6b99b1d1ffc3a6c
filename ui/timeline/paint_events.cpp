#include "timeline/glyphs.h"
#include "timeline/painters.h"

#include <QPainter>

#include <algorithm>

namespace tidemark {
namespace {

/// Above this many, events become specks whose overlap shows density.
constexpr std::ptrdiff_t kMostDots = 1200;

QColor colorOf(const Scene& scene, const EventMark& mark) {
    return mark.fate == Fate::OnTime ? scene.theme.series(mark.input) : scene.theme.of(toneOf(mark.fate));
}

/// Of many marks on nearly the same spot, one is enough.
class Spots {
public:
    Spots(const Scene& scene, double size)
        : m_size(size), m_columns(static_cast<std::size_t>(scene.bounds.right() / size) + 1),
          m_isTaken(m_columns * (static_cast<std::size_t>(scene.bounds.bottom() / size) + 1)) {}

    /// False if the spot has a mark already.
    bool take(QPointF point) {
        const std::size_t spot =
            static_cast<std::size_t>(point.y() / m_size) * m_columns + static_cast<std::size_t>(point.x() / m_size);
        const bool isFree = spot < m_isTaken.size() && !m_isTaken[spot];
        if (isFree)
            m_isTaken[spot] = true;
        return isFree;
    }

private:
    double m_size;
    std::size_t m_columns;
    std::vector<bool> m_isTaken;
};

void paintAtEdge(QPainter& painter, const Scene& scene, const EventMark& mark, double radius, Spots& spots) {
    const QPointF exact = scene.point(mark.time, mark.position());
    const QPointF edge = scene.point(mark);
    const bool isBeside = exact.x() != edge.x();
    if (!scene.hasEdgeMarker(mark) || !spots.take(edge))
        return;
    const QPointF outwards =
        isBeside ? QPointF(exact.x() < edge.x() ? -1 : 1, 0) : QPointF(0, exact.y() < edge.y() ? -1 : 1);
    paintEdgeArrow(painter, colorOf(scene, mark), edge, outwards, radius);
}

/// Adds up specks in an image, which is far quicker than painting each.
class Density {
public:
    explicit Density(const QRectF& plot)
        : m_area(plot.toAlignedRect().adjusted(0, 0, 2, 2)), m_image(m_area.size(), QImage::Format_ARGB32) {
        m_image.fill(Qt::transparent);
    }

    void add(QPointF point, QRgb color) {
        const QPoint pixel = QPoint(static_cast<int>(point.x()), static_cast<int>(point.y())) - m_area.topLeft();
        for (int row = pixel.y(); row < pixel.y() + 2; ++row) {
            for (QRgb& speck : std::span(reinterpret_cast<QRgb*>(m_image.scanLine(row)) + pixel.x(), 2))
                speck = (color & RGB_MASK) | static_cast<QRgb>(std::min(255, std::max(qAlpha(speck), 70) + 45)) << 24;
        }
    }

    void paint(QPainter& painter) const { painter.drawImage(m_area.topLeft() - QPoint(1, 1), m_image); }

private:
    QRect m_area;
    QImage m_image;
};

} // namespace

void paintOrdinaryEvents(QPainter& painter, const Scene& scene) {
    const std::vector<EventMark>& events = scene.timeline.events;
    const std::ptrdiff_t ordinary = std::ssize(events) - std::ranges::count_if(events, isNotable);
    const double radius = (ordinary > 300 ? 2.2 : 3.2) * scene.scale;
    std::optional<Density> density;
    if (ordinary > kMostDots)
        density.emplace(scene.plot);
    const QRectF inside = scene.plot.adjusted(-1, -1, 1, 1);
    Spots arrows(scene, 6);
    for (const EventMark& mark : events) {
        if (isNotable(mark))
            continue;
        const QPointF point = scene.point(mark.time, mark.position());
        if (!inside.contains(point))
            paintAtEdge(painter, scene, mark, 3.2 * scene.scale, arrows);
        else if (density && scene.plot.contains(point))
            density->add(point, colorOf(scene, mark).rgb());
        else if (!density && mark.fate == Fate::OnTime)
            paintDot(painter, colorOf(scene, mark), point, radius);
        else if (!density)
            paintFate(painter, scene.theme, mark.fate, point, radius);
    }
    if (density)
        density->paint(painter);
}

void paintNotableEvents(QPainter& painter, const Scene& scene) {
    const std::vector<EventMark>& events = scene.timeline.events;
    const std::ptrdiff_t notable = std::ranges::count_if(events, isNotable);
    const double notableRadius = (notable > 150 ? 2 : 3.2) * scene.scale;
    FateStamps stamps(painter, scene.theme, notableRadius, notable > 150);
    // Lost events last, so that nothing covers them.
    for (const bool lost : {false, true}) {
        Spots spots(scene, 3);
        for (const EventMark& mark : events) {
            if (!isNotable(mark) || isLost(mark.fate) != lost)
                continue;
            if (scene.isBeyondEdge(mark))
                paintAtEdge(painter, scene, mark, notableRadius, spots);
            else if (notable <= 150 || spots.take(scene.point(mark)))
                stamps.paint(mark.fate, scene.point(mark));
        }
    }
}

} // namespace tidemark
