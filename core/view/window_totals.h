#pragma once

#include "view/picture.h"
#include "view/window_labels.h"

namespace tidemark {

/// One box for each window of the grid in the timeline's range, standing for all its keys.
/// None if they are too many to tell apart.
std::vector<WindowShape> drawTotals(const RunView& view, const ShownAggregate& shown, const Timeline& timeline);

} // namespace tidemark
