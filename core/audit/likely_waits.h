#pragma once

#include "audit/lineup.h"

namespace tidemark {

/// For each event that a run lost, the least further wait that would have kept it. They ascend, and none is repeated.
std::vector<Duration> turningPoints(const RunCopy& run);

/// Takes a run without any wait. Each window that lost events votes for the waits that would give it the job's count or
/// sum, and this finds the wait with the most votes. None if the output has no such measure.
std::optional<Duration> waitByVotes(const RunCopy& run, const Lineup& lineup);

} // namespace tidemark
