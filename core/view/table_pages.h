#pragma once

#include "view/picture.h"

namespace tidemark {

/// The requested rows of the requested table. `window` is the selected one, if any.
TablePage tablePage(const RunView& view, const ViewRequest& request, const std::optional<WindowRecord>& window,
                    const Insights& insights);

/// Writes a span like `12:00:05 – :10`. The end's hour and minute are left out if they are those of the start.
std::string narrowSpan(const TimeDisplay& times, const TimeSpan& span);

} // namespace tidemark
