#pragma once

#include "audit/agreement.h"

namespace tidemark {

/// Gives each mismatch the events that may make its difference. Returns the number of windows in which the job counted
/// more events than the input has.
std::int64_t findSuspectEvents(const RunCopy& run, const std::vector<Measure>& measures,
                               std::vector<Mismatch>& mismatches);

} // namespace tidemark
