#pragma once

#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// The least value of each setting, in whole milliseconds, that would have kept a lost event with the other unchanged.
struct KeepWith {
    Duration allowedLateness;
    /// None with explicit watermarks, which do not depend on it.
    std::optional<Duration> maxOutOfOrderness;

    std::vector<Fix> fixes() const;
};

/// None unless the event was lost.
std::optional<KeepWith> keepWith(const RunCopy& run, Seq seq, const Progress& progress = {});

/// How much more lateness the lost event needed for all its windows; a session may make do with less.
Duration shortfallOf(const RunCopy& run, Seq seq);

} // namespace tidemark
