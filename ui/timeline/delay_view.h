#pragma once

#include "timeline/hit_test.h"
#include "timeline/painters.h"

namespace tidemark {

// The Delay view: arrival runs to the right, and delay runs up on a logarithmic scale with a negative side.

/// Only the peaks of the watermark's lag are drawn then.
inline bool hasDenseLag(const Picture& picture) {
    return picture.delayField.lag.size() > 150;
}

QPointF delayPoint(const Scene& scene, const EventMark& mark);

/// The caption of a finding, beside the events that it is about.
struct FindingLabel {
    std::size_t number = 0;
    QRectF rect;
    QString text;
};

/// No two overlap. One that finds no room is left out.
std::vector<FindingLabel> placeFindings(const Scene& scene, const std::vector<Finding>& findings);
std::vector<Layer> delayLayers(const Scene& scene, const Highlight& highlight);
Hit delayHit(const Scene& scene, QPointF point);

} // namespace tidemark
