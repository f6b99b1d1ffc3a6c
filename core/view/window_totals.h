#pragma once

#include "view/picture.h"
#include "view/window_labels.h"

namespace tidemark {

/// One box for each window of the grid in the timeline's range, standing for all its keys.
/// None if they are too many to tell apart.
void drawTotals(const RunView& view, const ShownAggregate& shown, Timeline& timeline);

} // namespace tidemark
