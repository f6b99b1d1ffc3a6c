#pragma once

#include "analysis/run_copy.h"

namespace tidemark {

struct FateChange {
    Seq seq;
    Fate a;
    Fate b;
};

/// A window whose result differs, by its last firing in each run that has one.
struct ResultChange {
    std::optional<FiringId> a;
    std::optional<FiringId> b;
};

/// Two runs over the same records.
struct Comparison {
    std::vector<FateChange> events;
    /// In the order of their firings.
    std::vector<ResultChange> results;
    /// The windows that fired in both, and how much later in B their first and last results came on average.
    std::int64_t sharedWindows = 0;
    Duration firstLater{};
    Duration lastLater{};
    std::string summary;
};

/// None if it was cancelled.
std::optional<Comparison> compareRuns(const RunCopy& a, const RunCopy& b, const Progress& progress = {});

} // namespace tidemark
