#pragma once

#include "view/picture.h"

namespace tidemark {

/// The Windows view of `keys`, for a timeline whose events are already collected. Overlapping windows need so much
/// room that only the first key is shown.
std::vector<WindowRow> drawWindowRows(const RunView& view, const ViewRequest& request, const std::vector<KeyId>& keys,
                                      const Timeline& timeline);

} // namespace tidemark
