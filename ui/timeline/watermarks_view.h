#pragma once

#include "timeline/hit_test.h"
#include "timeline/painters.h"

namespace tidemark {

// The Watermarks view: arrival runs to the right, and event time runs up. Each partition's watermark is a line.

struct PlacedLabel {
    QRectF rect;
    QString text;
    Tone tone = Tone::Neutral;
};

/// The caption comes first. No two overlap, and one that finds no room is left out.
std::vector<PlacedLabel> placeWatermarkLabels(const Scene& scene);

std::vector<Layer> watermarkLayers(const Scene& scene, const Highlight& highlight);
Hit watermarkLineHit(const Scene& scene, QPointF point);

} // namespace tidemark
