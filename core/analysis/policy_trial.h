#pragma once

#include "history/snapshot.h"

namespace tidemark {

/// What a real run under one late-data policy gave.
struct PolicyTrial {
    Duration outOfOrderness{};
    Duration lateness{};
    EngineType engine = EngineType::Tidemark;
    Counts counts;
    /// The events and the losses of the first half of the records.
    std::int64_t earlyEvents = 0;
    std::int64_t earlyLosses = 0;
    /// Windows with an on-time or late result, and those of them whose result a late one replaced.
    std::int64_t results = 0;
    std::int64_t revised = 0;
    /// The mean time from a window's end to its on-time firing, and to its closing. A result that comes before the end
    /// takes no time. Windows that only the end of the
    /// input fired or closed are left out.
    std::optional<Duration> timeToFirst;
    std::optional<Duration> timeToFinal;
    /// The most windows held at once, those that wait for late events included.
    std::int64_t peakWindows = 0;
    /// It stopped at `limits.max_open_windows`.
    bool isOverfull = false;

    /// The records that were offered to a window: neither rejected, filtered nor control records.
    std::int64_t events() const {
        return counts.records - counts.of(Fate::Rejected) - counts.of(Fate::Control) - counts.of(Fate::Filtered);
    }
    double lostShare() const {
        return static_cast<double>(counts.lost()) / static_cast<double>(std::max<std::int64_t>(events(), 1));
    }
    double revisedShare() const {
        return static_cast<double>(revised) / static_cast<double>(std::max<std::int64_t>(results, 1));
    }
    Duration slack() const { return outOfOrderness + lateness; }
};

/// The last record of the first half.
Seq middleOf(const Snapshot& run);

/// None if it was cancelled.
std::optional<PolicyTrial> tryPolicy(Snapshot run, Duration outOfOrderness, Duration lateness,
                                     const Progress& progress = {},
                                     const std::function<void(const Loss&)>& onLoss = {});

} // namespace tidemark
