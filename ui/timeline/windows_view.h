#pragma once

#include "timeline/hit_test.h"
#include "timeline/painters.h"

namespace tidemark {

// The Windows view: for each key, its events on a line, and under them a bar for every window or firing.

struct PlacedRow {
    const WindowRow* row = nullptr;
    QRectF area;
    /// The height at which its events lie.
    double eventLine = 0;
    /// Index for index. One that found no room is null.
    std::vector<QRectF> bars;
};

/// No two bars overlap.
std::vector<PlacedRow> placeWindowRows(const Scene& scene);
std::vector<Layer> windowRowLayers(const Scene& scene, const Highlight& highlight);
Hit windowRowHit(const Scene& scene, QPointF point);

} // namespace tidemark
