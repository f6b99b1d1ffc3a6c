#pragma once

#include "view/picture.h"

namespace tidemark {

Timestamp endOfStep(const Strip& strip, int step, int steps);
/// With `matches`, it counts only those records.
Strip drawStrip(const RunView& view, const Matches* matches);

/// The events so far that arrived within the timeline's range, or with `matches` only those.
DelayField drawDelayField(const RunView& view, const Timeline& timeline, const Matches* matches);

} // namespace tidemark
