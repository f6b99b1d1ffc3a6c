#pragma once

#include "view/picture.h"

namespace tidemark {

/// The requested rows of the requested table. `window` is the selected one, if any.
TablePage tablePage(const RunView& view, const ViewRequest& request, const std::optional<WindowRecord>& window,
                    const Insights& insights);

/// `12:00:05 – :10`: the end's hour and minute go without saying if they are the start's.
std::string narrowSpan(const TimeDisplay& times, const TimeSpan& span);

} // namespace tidemark
