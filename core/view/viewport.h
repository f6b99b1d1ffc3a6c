#pragma once

#include "view/picture.h"

namespace tidemark {

/// The event times of the records up to `through`, leaving out absurd ones. Empty if there are none.
TimeSpan usualExtent(const Journal& journal, Seq through);

/// The same for some times, in microseconds. It reorders them.
TimeSpan usualSpanOf(std::vector<double>& times);
/// About ten windows, or the whole stream if that is shorter and `isComplete`.
Duration naturalWidth(const Journal& journal, const Policy& policy, bool isComplete);

/// All arrivals, with room for those to come. With a width, the newest of them.
TimeSpan arrivalsInView(const RunView& view, const ViewRequest& request, const TimeSpan& all);
/// The event times in view.
TimeSpan chooseRange(const RunView& view, const ViewRequest& request, const TimeSpan& extent);

/// Makes a view of event time by arrival that holds still, with the same times on both axes and a little room around.
void holdAround(const TimeSpan& times, ViewRequest& request);

/// Fits the vertical axis to the timeline's events; far outliers are left to its edge.
Heights fitHeights(const RunView& view, const Timeline& timeline);

/// The largest delay among a sample of the events, leaving out absurd ones.
Duration longDelay(const RunView& view);

} // namespace tidemark
