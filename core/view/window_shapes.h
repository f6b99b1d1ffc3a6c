#pragma once

#include "view/picture.h"

namespace tidemark {

/// The boxes of the timeline, whose events are already collected: one key's windows, or the total over all keys.
std::vector<WindowShape> drawBoxes(const RunView& view, const ViewRequest& request, const Timeline& timeline);

/// Fills in the lanes that are in view. Keys with lost events come first.
void drawLanes(const RunView& view, const ViewRequest& request, Timeline& timeline);

/// At most `limit` keys, those with the most events first.
std::vector<KeyId> busiestKeys(const RunView& view, const TimeSpan& range, std::size_t limit);

} // namespace tidemark
