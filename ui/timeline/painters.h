#pragma once

#include "analysis/doctor/doctor.h"
#include "state/workspace.h"
#include "teaching/callout.h"
#include "timeline/label_space.h"
#include "timeline/scene.h"

#include <functional>

class QPainter;

namespace tidemark {

/// What stands out on the timeline, besides the picture's selection.
struct Highlight {
    std::optional<EventMark> hovered;
    std::optional<TimeSpan> range;
    std::optional<KeyRef> focusKey;
    std::optional<Callout> callout;
    /// Their numbers are their places here, from 1.
    std::vector<Finding> findings;
    std::span<const MarkedWindow> mismatches;
};

/// One pass of painting, and the rectangle that it must stay in.
struct Layer {
    std::optional<QRectF> clip;
    std::function<void(QPainter&)> paint;
};

/// From the back to the front. They refer to the arguments.
std::vector<Layer> timelineLayers(const Scene& scene, const Highlight& highlight);
void paintLayer(QPainter& painter, const Scene& scene, const Layer& layer);

void paintTimeline(QPainter& painter, const Scene& scene, const Highlight& highlight);

/// The horizontal axis, with its title.
void paintTimeAxis(QPainter& painter, const Scene& scene);
void paintVerticalTick(QPainter& painter, const Scene& scene, double y, const QString& label);
void paintVerticalTitle(QPainter& painter, const Scene& scene, const QString& title);
void paintRange(QPainter& painter, const Scene& scene, const Highlight& highlight);
void paintAxes(QPainter& painter, const Scene& scene);
void paintBoxes(QPainter& painter, const Scene& scene, const Highlight& highlight);
/// They go over the watermark, which runs along them.
void paintFiringBars(QPainter& painter, const Scene& scene, const Highlight& highlight);
void paintBoxLabels(QPainter& painter, const Scene& scene, LabelSpace& space);
void paintPartitions(QPainter& painter, const Scene& scene);
void paintWatermark(QPainter& painter, const Scene& scene);
void paintOrdinaryEvents(QPainter& painter, const Scene& scene);
/// Those that were late or lost.
void paintNotableEvents(QPainter& painter, const Scene& scene);
/// The line from the selected event to the watermark that it met.
void paintSelectedLag(QPainter& painter, const Scene& scene);
void paintSelectedEvent(QPainter& painter, const Scene& scene);
void paintEventLabels(QPainter& painter, const Scene& scene, const Highlight& highlight, LabelSpace& space);
void paintCallout(QPainter& painter, const Scene& scene, const Highlight& highlight);
void paintLaneNames(QPainter& painter, const Scene& scene, const Highlight& highlight);
void paintLanes(QPainter& painter, const Scene& scene, const Highlight& highlight);

/// Whether the window is the selected one, or holds the event that is hovered or selected.
bool isLit(const Scene& scene, const Highlight& highlight, const WindowRecord& window);

} // namespace tidemark
