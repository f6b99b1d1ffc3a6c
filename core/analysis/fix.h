#pragma once

#include "model/decision.h"

#include <string>
#include <vector>

namespace tidemark {

/// What a real run with a fix gave, beside the run without it.
struct FixEffect {
    Counts before;
    Counts after;
    /// The longest time from a window's end to its on-time result.
    Duration waitBefore{};
    Duration waitAfter{};

    /// How many more records have this fate with the fix.
    std::int64_t gain(Fate fate) const { return after.of(fate) - before.of(fate); }

    /// It loses, filters out or rejects records that were kept before.
    bool hasCost() const {
        return after.lost() > before.lost() || gain(Fate::Filtered) > 0 || gain(Fate::Rejected) > 0;
    }

    bool operator==(const FixEffect&) const = default;
};

/// A change of settings that can be applied as it stands.
struct Fix {
    std::string label;
    /// Paths and values, as `--set` takes them.
    std::vector<std::pair<std::string, std::string>> edits;

    bool operator==(const Fix&) const = default;
};

/// The same fix with its lateness or out-of-orderness rounded up. Its label keeps the least value beside the round one.
Fix withRoundWait(Fix fix);

} // namespace tidemark
