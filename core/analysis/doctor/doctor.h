#pragma once

#include "analysis/explanation.h"
#include "analysis/fix.h"
#include "analysis/run_copy.h"

namespace tidemark {

struct Finding {
    std::string code;
    std::string title;
    /// The evidence, and what it means.
    std::string text;
    /// What to look at, and where on the timeline that is.
    Selection target;
    Timestamp time = kMinusInfinity;
    /// The moment to go to, if the trouble no longer shows at the end.
    std::optional<Position> moment;
    /// Tells apart findings with the same code, such as the name of a missing field.
    std::string subject;
    /// It has been tried: the finding goes away with it, and `effect` is what else it does.
    std::optional<Fix> fix;
    std::optional<FixEffect> effect;

    bool operator==(const Finding&) const = default;
};

/// Causes come before symptoms. None if it was cancelled.
std::optional<std::vector<Finding>> diagnose(const RunCopy& run, const Progress& progress = {});

} // namespace tidemark
