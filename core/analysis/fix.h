#pragma once

#include "model/decision.h"

#include <string>
#include <vector>

namespace tidemark {

/// What a real run with a fix gave, beside the run without it.
struct FixEffect {
    Counts before;
    Counts after;
    /// The mean time from a window's end to its first result. None if there is no result.
    std::optional<Duration> waitBefore;
    std::optional<Duration> waitAfter;
    /// The events whose windows have not fired.
    std::int64_t waitingBefore = 0;
    std::int64_t waitingAfter = 0;
    /// The counts are of a job's rows. `fired` is those that were written, and `Unassigned` those without a partner.
    bool isOfJob = false;

    /// How many more records have this fate with the fix.
    std::int64_t gain(Fate fate) const { return after.of(fate) - before.of(fate); }

    /// The wait for a result is doubled or halved.
    bool changesWait() const {
        return waitBefore && waitAfter && (*waitAfter < *waitBefore / 2 || *waitBefore < *waitAfter / 2);
    }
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
    /// For a job, the lines of its script that go and come, after `-` and `+`.
    std::string difference;

    bool operator==(const Fix&) const = default;
};

} // namespace tidemark
