#pragma once

#include "history/run_view.h"
#include "history/snapshot.h"

namespace tidemark {

/// What a run holds in windows that have yet to fire.
struct Waiting {
    std::int64_t events = 0;
    /// The window that ends first, and the end of the last.
    KeyId firstKey = 0;
    TimeSpan first;
    Timestamp lastEnd = kMinusInfinity;
};

struct JobMoment;

/// A run as it stood at `until`, with what it decided, for study on another thread.
struct RunCopy : Snapshot {
    DecisionLog log;
    Counts counts;
    Timestamp watermark;
    bool hasEnded;
    std::optional<WindowGrid> grid;
    TimeDisplay times;
    Rules rules;
    /// Empty unless each task has its own watermark.
    std::vector<TaskId> tasksByKey;

    std::vector<Timestamp> watermarksByTask;
    /// Null unless it is the run of a job.
    std::shared_ptr<const JobMoment> job;

    explicit RunCopy(const RunView& view);

    const Policy& policy() const { return scenario.policy; }
    bool usesEventTime() const { return policy().time == TimeDomain::Event; }
    /// How long a window lasts, or a session's gap.
    Duration windowLength() const { return policy().window.traits().length; }
    const EngineTraits& engineTraits() const { return traitsOf(policy().engine.type); }
    TaskId taskOf(const Event& event) const;
    /// The partition, input or task whose watermark the record can raise, or `kNoPartition`.
    PartitionId partitionOf(const Event& event) const { return rules.partitionOf(event, taskOf(event)); }

    /// Calls `visit(seq)` for those of `events` that are retained and have arrived.
    template <typename Visitor>
    void forEach(const SharedLog<NotableEvent>& events, Visitor visit) const {
        const std::int64_t end = countThrough(events, until.seq);
        for (std::int64_t index = countThrough(events, journal.firstSeq() - 1); index < end; ++index)
            visit(events[index].seq);
    }

    /// The mean time from a window's end to its first result. One that comes before the end takes no time.
    std::optional<Duration> meanWait() const;
    /// It is empty unless windows wait for the watermark before they are emitted.
    Waiting waiting() const;

    /// The windows that refused a lost event, earliest first. A session is the one that it would have made alone.
    std::vector<TimeSpan> windowsThatRefused(Seq seq) const;

private:
    /// It counts the events of sessions only, since other windows may share theirs.
    Waiting m_waiting;
};

/// The first whole number of milliseconds above `span`.
inline Duration millisecondAbove(Duration span) {
    return std::chrono::floor<std::chrono::milliseconds>(std::min(span, Duration::max() - kSecond)) + kMillisecond;
}

/// Finds the least whole number of milliseconds from `low` to `high` for which `holds` is true. It must be true for
/// `high`, and stay true as the number grows.
template <typename Predicate>
Duration leastMilliseconds(Duration low, Duration high, Predicate holds) {
    std::int64_t failing = low / kMillisecond - 1;
    std::int64_t holding = high / kMillisecond;
    while (holding - failing > 1) {
        const std::int64_t middle = failing + (holding - failing) / 2;
        (holds(middle * kMillisecond) ? holding : failing) = middle;
    }
    return holding * kMillisecond;
}

} // namespace tidemark
