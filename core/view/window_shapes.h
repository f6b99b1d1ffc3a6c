#pragma once

#include "view/picture.h"

namespace tidemark {

/// Tasks that have their own watermarks close the same window at different moments.
bool hasSeveralTasks(const RunView& view);

/// The keys whose windows the timeline draws. Of several tasks it shows one key, so that one watermark fits them.
std::vector<KeyId> keysWithBoxes(const RunView& view, const ViewRequest& request, const TimeSpan& range,
                                 const Matches* matches);

/// Fills in the boxes of the timeline, whose events are already collected: the windows of `keys`, or the total over all
/// keys.
void drawBoxes(const RunView& view, const ViewRequest& request, const std::vector<KeyId>& keys, Timeline& timeline);

/// Fills in the lanes that are in view. Keys with lost events come first.
void drawLanes(const RunView& view, const ViewRequest& request, const Matches* matches, Timeline& timeline);

enum class KeysWith { Windows, Results };

/// At most `limit` keys that have something in `range`, those with the most events first.
std::vector<KeyId> busiestKeys(const RunView& view, const TimeSpan& range, std::size_t limit, const Matches* matches,
                               KeysWith wanted = KeysWith::Windows);

} // namespace tidemark
