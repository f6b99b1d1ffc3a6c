#pragma once

#include "view/picture.h"

namespace tidemark {

EventMark markOf(const RunView& view, Seq seq);
EventMark markOf(const RunView& view, const NotableEvent& event);

/// Lists the events near the timeline's range, as far as `margin` beyond it, or a sample of them if they are many.
/// Events that arrived among them but lie far outside are listed too, for its edges.
void collectEvents(const RunView& view, std::optional<KeyId> focusKey, const Matches* matches, Duration margin,
                   Timeline& timeline);

/// Lists the events of these keys in the timeline's range, in place of those that it has.
void collectEventsOfKeys(const RunView& view, const std::vector<KeyId>& keys, const Matches* matches,
                         Timeline& timeline);

/// The path of the task's watermark through the range.
std::vector<WatermarkPoint> traceWatermarkPath(const RunView& view, TaskId task, const TimeSpan& range);

} // namespace tidemark
