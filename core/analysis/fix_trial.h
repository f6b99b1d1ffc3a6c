#pragma once

#include "analysis/explanation.h"
#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// Runs the same records, as far as `run` went, under its scenario with the fix. None if it was cancelled, or if the
/// fix is invalid, changes nothing or meets one of the scenario's limits.
std::optional<RunCopy> tryFix(const RunCopy& run, const Fix& fix, const Progress& progress);

/// The run as it goes on the retained records alone.
std::optional<RunCopy> tryAgain(const RunCopy& run, const Progress& progress);

/// In whole sentences, such as `With it, 0 events are lost instead of 8.`
std::string describeEffect(const FixEffect& effect);
/// The same as figures, now and with the fix.
TextTable effectTable(const FixEffect& effect);

/// The run as it goes when each partition is read to its end before the next.
std::optional<RunCopy> tryAsBacklog(const RunCopy& run, const Progress& progress);

/// The run without the records that repeat an earlier one. None if there are no such records.
std::optional<RunCopy> tryWithoutRepeats(const RunCopy& run, const Progress& progress);

} // namespace tidemark
