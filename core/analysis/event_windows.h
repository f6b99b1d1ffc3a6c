#pragma once

#include "history/window_history.h"

#include <vector>

namespace tidemark {

/// The bounds of the windows that the event belongs to, earliest first, whether or not they took it.
/// A session is as it stands at the view's position; counting and global windows have none.
std::vector<TimeSpan> windowsOfEvent(const RunView& view, Seq seq);

/// The window that holds the event, or would have; of several, the earliest.
std::optional<WindowRecord> mainWindowOfEvent(const RunView& view, Seq seq);

} // namespace tidemark
