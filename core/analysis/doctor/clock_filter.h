#pragma once

#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// Filters that may keep the `odd` records, whose clock is ahead, from the watermark. They are the fix where there is
/// no future guard. No other record is further than `guard` ahead of its arrival. The best is first.
std::vector<Fix> clockFilters(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                              const Progress& progress);

enum class Side { Before, After };

/// A filter on the time field that leaves out the `odd` records, whose times all lie on one side of the rest.
std::optional<Fix> timeFilter(const RunCopy& run, const std::vector<Seq>& odd, Side side);

} // namespace tidemark
