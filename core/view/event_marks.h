#pragma once

#include "view/picture.h"

namespace tidemark {

EventMark markOf(const RunView& view, Seq seq);
EventMark markOf(const RunView& view, const NotableEvent& event);

/// Lists the events near the timeline's range, as far as `margin` beyond it, or a sample of them if they are many.
/// Events that arrived among them but lie far outside are listed too, for its edges.
/// With `keys`, it lists only their events.
void collectEvents(const RunView& view, const std::vector<KeyId>& keys, const Matches* matches, Duration margin,
                   Timeline& timeline);

/// The path of the task's watermark through the range.
std::vector<WatermarkPoint> traceWatermarkPath(const RunView& view, TaskId task, const TimeSpan& range);

} // namespace tidemark
