#pragma once

#include "view/picture.h"

namespace tidemark {

/// The requested rows of the requested table. `window` is the selected one, if any.
TablePage tablePage(const RunView& view, const ViewRequest& request, const std::optional<WindowRecord>& window);

} // namespace tidemark
