#pragma once

#include "timeline/scene.h"

namespace tidemark {

/// What lies under the pointer.
struct Hit {
    Selection selection;
    std::optional<EventMark> event;
    /// The key of the lane, if it is in one.
    std::optional<KeyRef> lane;
    /// Plain text.
    std::string description;
};

Hit hitTest(const Scene& scene, QPointF point);

} // namespace tidemark
