#pragma once

#include "timeline/hit_test.h"
#include "timeline/painters.h"

namespace tidemark {

// The Partners view of a join: time runs to the right. Each key has a track for the left side above one for the right.

std::vector<Layer> partnerLayers(const Scene& scene, const Highlight& highlight);
Hit partnerHit(const Scene& scene, QPointF point);

} // namespace tidemark
