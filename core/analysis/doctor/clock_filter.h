#pragma once

#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// Filters that may keep the `odd` records, whose clock is ahead, from the watermark. They are the fix where there is
/// no future guard. No sound record is further than `guard` ahead of its arrival. The best is first.
std::vector<Fix> filtersForFutureTimes(const RunCopy& run, const std::vector<Seq>& odd, Duration guard,
                                       const Progress& progress);

/// The same for records whose times lie more than a year before the rest.
std::vector<Fix> filtersForAbsurdTimes(const RunCopy& run, const std::vector<Seq>& odd);

} // namespace tidemark
