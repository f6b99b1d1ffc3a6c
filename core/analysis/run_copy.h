#pragma once

#include "history/run_view.h"
#include "history/snapshot.h"

namespace tidemark {

/// A run as it stood at `until`, with what it decided, for study on another thread.
struct RunCopy : Snapshot {
    DecisionLog log;
    Counts counts;
    Timestamp watermark;
    bool hasEnded;
    std::optional<WindowGrid> grid;
    TimeDisplay times;

    explicit RunCopy(const RunView& view)
        : Snapshot{view.scenario(), view.journal, {.firstEvent = view.engine.firstEvent()}, view.position},
          log(view.log()), counts(view.engine.counts()), watermark(view.engine.watermark()),
          hasEnded(view.engine.hasEnded()), grid(view.engine.grid()), times(view.times) {}

    const Policy& policy() const { return scenario.policy; }
    bool usesEventTime() const { return policy().time == TimeDomain::Event; }
    /// How long a window lasts, or a session's gap.
    Duration windowLength() const { return std::max(policy().window.size, policy().window.gap); }

    /// Calls `visit(seq)` for those of `events` that are retained and have arrived.
    template <typename Visitor>
    void forEach(const SharedLog<NotableEvent>& events, Visitor visit) const {
        const std::int64_t end = countThrough(events, until.seq);
        for (std::int64_t index = countThrough(events, journal.firstSeq() - 1); index < end; ++index)
            visit(events[index].seq);
    }

    /// The end of the earliest window that an event at `time` belongs to; for sessions, of its own.
    Timestamp firstWindowEnd(Timestamp time) const {
        return grid ? grid->window(grid->windowsAt(time).first).end : plus(time, policy().window.gap);
    }
};

/// The first whole number of milliseconds above `span`.
inline Duration millisecondAbove(Duration span) {
    return std::chrono::floor<std::chrono::milliseconds>(std::min(span, Duration::max() - kSecond)) + kMillisecond;
}

/// The least whole number of milliseconds from `low` to `high` for which `holds`, as it does for `high` and all that
/// are larger.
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
