#pragma once

#include "analysis/blame.h"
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
    std::optional<Culprit> culprit;
    /// The arrival times that it is about, and how many events or windows.
    std::optional<TimeSpan> during;
    std::int64_t size = 0;
    /// A few words for a picture, and the delay at which they belong there.
    std::string caption;
    Duration delay{};
    /// Earlier findings already explain everything that this one reports.
    bool isExplained = false;
    /// Tells apart findings with the same code, such as the name of a missing field.
    std::string subject;
    /// It has been tried: the finding goes away with it, and `effect` is what else it does.
    std::optional<Fix> fix;
    std::optional<FixEffect> effect;

    bool operator==(const Finding&) const = default;
};

/// Whether a fix asks for the least wait that is enough, or for a round one above it.
enum class Waits { Exact, Round };

/// Causes come before symptoms. None if it was cancelled.
std::optional<std::vector<Finding>> diagnose(const RunCopy& run, const Progress& progress = {},
                                             Waits waits = Waits::Exact);

} // namespace tidemark
