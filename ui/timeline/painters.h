#pragma once

#include "timeline/scene.h"

class QPainter;

namespace tidemark {

/// What stands out on the timeline, besides the picture's selection.
struct Highlight {
    std::optional<EventMark> hovered;
    std::optional<TimeSpan> range;
    std::optional<KeyId> focusKey;
};

/// Paints all of the timeline, on a screen or into a file.
void paintTimeline(QPainter& painter, const Scene& scene, const Highlight& highlight);

void paintAxes(QPainter& painter, const Scene& scene);
void paintBoxes(QPainter& painter, const Scene& scene, const Highlight& highlight);
void paintBoxLabels(QPainter& painter, const Scene& scene);
void paintPartitions(QPainter& painter, const Scene& scene);
void paintWatermark(QPainter& painter, const Scene& scene);
void paintOrdinaryEvents(QPainter& painter, const Scene& scene);
/// Those that were late or lost.
void paintNotableEvents(QPainter& painter, const Scene& scene);
void paintSelectedEvent(QPainter& painter, const Scene& scene);
void paintLanes(QPainter& painter, const Scene& scene, const Highlight& highlight);

/// Whether the window is the selected one, or holds the event that is hovered or selected.
bool isLit(const Scene& scene, const Highlight& highlight, const WindowRecord& window);

} // namespace tidemark
