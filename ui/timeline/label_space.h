#pragma once

#include <QRectF>

#include <algorithm>
#include <optional>
#include <vector>

namespace tidemark {

/// Keeps labels inside an area, and off each other.
class LabelSpace {
public:
    explicit LabelSpace(const QRectF& area) : m_area(area) {}

    void block(const QRectF& rect) { m_taken.push_back(rect); }

    /// Takes the first free place for a label with its top left at one of the corners.
    std::optional<QRectF> take(QSizeF size, std::initializer_list<QPointF> corners) {
        for (const QPointF corner : corners) {
            const QRectF rect(corner, size);
            if (m_area.contains(rect) &&
                std::ranges::none_of(m_taken, [&](const QRectF& other) { return other.intersects(rect); }))
                return m_taken.emplace_back(rect);
        }
        return std::nullopt;
    }

private:
    QRectF m_area;
    std::vector<QRectF> m_taken;
};

} // namespace tidemark
