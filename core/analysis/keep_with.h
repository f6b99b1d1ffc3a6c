#pragma once

#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

/// The least value of each setting, in whole milliseconds, that would have kept a lost event with the other unchanged.
struct KeepWith {
    /// None if the engine has no such setting.
    std::optional<Duration> allowedLateness;
    /// None with explicit watermarks, which do not depend on it.
    std::optional<Duration> maxOutOfOrderness;

    /// The engine's word for that.
    std::string_view waitWord;

    std::vector<Fix> fixes() const;
};

/// None unless the event was lost, and some setting would have kept it.
std::optional<KeepWith> keepWith(const RunCopy& run, Seq seq, const Progress& progress = {});

} // namespace tidemark
