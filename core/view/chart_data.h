#pragma once

#include "view/picture.h"

namespace tidemark {

/// The result of each window in the timeline's range, for the key in focus or the busiest few.
ChartData chartResults(const RunView& view, const ViewRequest& request, const Timeline& timeline,
                       const Matches* matches);

/// How far, in seconds, the watermark was behind the clock while the timeline's events arrived.
ChartData chartLag(const RunView& view, const Timeline& timeline);

/// The lag of a task's watermark during these arrival times. Of many steps, it keeps the extremes.
std::vector<Lag> traceLag(const RunView& view, TaskId task, const TimeSpan& arrivals);
void addTruePoints(const RunView& view, const ViewRequest& request, const TrueResults& truth, ChartData& chart);

/// Of all events so far. In a long run the bins are estimated from a sample.
DelayHistogram chartDelays(const RunView& view, const Matches* matches);

} // namespace tidemark
