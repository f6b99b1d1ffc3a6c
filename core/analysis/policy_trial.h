#pragma once

#include "analysis/run_copy.h"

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
    /// takes no time. Windows that only the end of the input fired or closed are left out.
    std::optional<Duration> timeToFirst;
    std::optional<Duration> timeToFinal;
    /// The most windows held at once, those that wait for late events included.
    std::int64_t peakWindows = 0;
    /// It stopped at `limits.max_open_windows`.
    bool hasStopped = false;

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

/// How much slack each event needed that a run with none lost. Out-of-orderness and lateness both put off a window's
/// closing by their own length, so only their sum decides what is lost.
struct Needs {
    /// The largest first, once they are sorted.
    std::vector<Duration> slacks;
    /// The events that are lost whatever the slack.
    std::int64_t beyondHelp = 0;

    void add(const LossReason& reason) {
        if (reason.dependsOnWatermark())
            slacks.push_back(millisecondAbove(reason.shortfall()));
        else
            ++beyondHelp;
    }

    void sort() { std::ranges::sort(slacks, std::greater()); }
    /// The least slack that leaves so many unmet.
    Duration leaving(std::int64_t count) const {
        count = std::max<std::int64_t>(count - beyondHelp, 0);
        return count < std::ssize(slacks) ? slacks.begin()[count] : kZeroDuration;
    }

    std::int64_t unmetAt(Duration slack) const {
        return beyondHelp + (std::ranges::lower_bound(slacks, slack, std::greater()) - slacks.begin());
    }
};

/// The last record of the first half.
Seq middleOf(const Snapshot& run);

/// None if it was cancelled.
std::optional<PolicyTrial> tryPolicy(Snapshot run, Duration outOfOrderness, Duration lateness,
                                     const Progress& progress = {},
                                     const std::function<void(const Loss&)>& onLoss = {});

/// Only how many events such a trial would lose, which an outline can often tell far sooner.
std::optional<std::int64_t> countLosses(Snapshot run, Duration outOfOrderness, Duration lateness,
                                        const Progress& progress);

} // namespace tidemark
