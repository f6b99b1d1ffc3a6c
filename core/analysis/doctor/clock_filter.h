#pragma once

#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// A filter that keeps the `odd` records, whose clock is wrong, from the watermark. It is the fix for an engine without
/// a future guard. No other record is further than `guard` ahead of its arrival.
std::optional<Fix> clockFilter(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                               const Progress& progress);

} // namespace tidemark
