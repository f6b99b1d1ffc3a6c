#pragma once

#include "view/picture.h"

namespace tidemark {

/// The rows in view of the table of errors, worst first, or of changes from the pinned policy.
TablePage insightPage(const RunView& view, const ViewRequest& request, const Insights& insights);

} // namespace tidemark
