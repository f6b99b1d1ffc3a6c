#pragma once

#include "history/run_view.h"
#include "view/picture.h"

namespace tidemark {

/// Each partition's watermark over the arrivals in the timeline's range. `extent` has the run's usual event times.
WatermarkField drawWatermarkField(const RunView& view, const Timeline& timeline, const TimeSpan& extent);

/// The arrival times at which a field over the range is sampled, up to the playhead. `lines` is how many it follows.
std::vector<Timestamp> instantsOf(const RunView& view, const TimeSpan& range, std::size_t lines);
/// Finds who decides, and when that mattered most. It keeps only the lines that there is room for, and fits the
/// heights. The field has its instants, all its lines and what was published.
void completeField(const RunView& view, const TimeSpan& extent, WatermarkField& field);

} // namespace tidemark
