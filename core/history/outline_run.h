#pragma once

#include "history/run.h"
#include "history/snapshot.h"

namespace tidemark {

/// A run that has every fate and every watermark, but windows for only a few keys.
struct OutlineRun {
    Journal journal;
    Run run;
    /// Those of the full run.
    Counts counts;
};

/// None if it was cancelled, if no outline suits the scenario, or if the full run might stop at a limit.
std::optional<OutlineRun> makeOutline(const Snapshot& wanted, std::vector<KeyId> detailedKeys,
                                      const Progress& progress);

} // namespace tidemark
