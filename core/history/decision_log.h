#pragma once

#include "history/replay.h"
#include "model/shared_log.h"

#include <absl/container/inlined_vector.h>

#include <optional>
#include <vector>

namespace tidemark {

/// A late, lost or rejected record. It repeats what a picture needs from the journal, since a lookup in a long journal
/// is slow.
struct NotableEvent {
    Seq seq;
    Timestamp time;
    Timestamp arrival;
    KeyId key = 0;
    InputId input = 0;
    Fate fate = Fate::Dropped;
};

/// How far the watermark was behind the clock at one instant.
struct Lag {
    Timestamp at;
    Duration behind;
};

/// The extremes of the lag over some steps of a watermark.
struct LagRange {
    Lag least{kMinusInfinity, Duration::max()};
    Lag most{kMinusInfinity, Duration::min()};

    bool empty() const { return least.behind > most.behind; }

    void include(const Lag& lag) {
        least = lag.behind < least.behind ? lag : least;
        most = lag.behind > most.behind ? lag : most;
    }
};

inline Position positionOf(const FiringFacts& firing) {
    return {firing.after, firing.at};
}

inline Position positionOf(const WatermarkStep& step) {
    return {step.after(), step.at};
}

inline Position positionOf(const IdleChange& change) {
    return {change.after, change.at};
}

/// Everything that a run decided, with the reasons, kept for looking back. Openings and closings are not stored: a
/// firing names the record that opened its window, and `Rules` say at which step of the watermark it closed.
/// A copy is safe to read on another thread.
class DecisionLog : public RunObserver {
public:
    static constexpr FiringId kBlockSize = 256;

    DecisionLog(std::size_t aggregateCount, Seq recordsBefore)
        : m_aggregateCount(static_cast<std::int64_t>(aggregateCount)), m_recordsBefore(recordsBefore) {}

    void judged(Seq seq, const Event& event, Fate fate) override;
    void skimmed(std::size_t count) override { m_fates.pushMany(Fate::OnTime, count); }
    void fired(Firing& firing) override;
    void lost(const Loss& loss) override { m_lossReasons.push(loss.reason); }
    void merged(const Merge& merge) override { m_merges.push(merge); }
    void watermarkMoved(TaskId task, const WatermarkStep& step) override;
    void idleChanged(const IdleChange& change) override { m_idleChanges.push(change); }
    /// Forgets the records through `seq` and the firings before `firing`.
    void forget(Seq seq, FiringId firing);

    Fate fate(Seq seq) const { return m_fates[seq - 1 - m_recordsBefore]; }
    /// Dropped and partial events.
    const SharedLog<NotableEvent>& lostEvents() const { return m_lost; }
    /// Call it only for an event that was lost.
    const LossReason& whyLost(Seq seq) const;
    const SharedLog<NotableEvent>& lateEvents() const { return m_late; }
    const SharedLog<NotableEvent>& rejectedRecords() const { return m_rejected; }
    const SharedLog<Merge>& merges() const { return m_merges; }
    const SharedLog<IdleChange>& idleChanges() const { return m_idleChanges; }

    FiringId firstFiring() const { return m_firstFiring; }
    const SharedLog<FiringFacts>& firings() const { return m_firings; }
    /// What the firing itself reported.
    Cell value(FiringId firing, std::size_t aggregate) const {
        return m_values[firing * m_aggregateCount + static_cast<std::int64_t>(aggregate)];
    }
    std::vector<Cell> values(FiringId firing) const;
    /// What a consumer has of the window after the firing. For discarding panes, that is all of them taken together.
    WindowValues result(FiringId firing) const;
    /// `result` differs from what the firing itself reported.
    bool hasTotals() const { return m_totals.endIndex() > 0; }
    /// The firings that this one follows: its window's last, and those of the sessions that have merged into it.
    absl::InlinedVector<FiringId, 2> predecessors(FiringId firing) const;
    /// The event times that each `kBlockSize` firings cover.
    const SharedLog<TimeSpan>& firingBlocks() const { return m_firingBlocks; }

    std::size_t taskCount() const { return m_steps.size(); }
    const SharedLog<WatermarkStep>& watermarkSteps(TaskId task) const;
    /// The index after the task's last step by `position`.
    std::int64_t stepsBy(TaskId task, Position position) const;
    /// The watermark against which a record of the task was judged, in event time.
    Timestamp watermarkBefore(TaskId task, Seq seq) const;
    /// The step that first brought the task's watermark to `value` or beyond. Steps that a restart had undone by
    /// record `since` do not count.
    std::optional<WatermarkStep> stepReaching(TaskId task, Timestamp value, Seq since) const;
    /// The lag just before one of the task's steps, and just after it. An infinite watermark has none.
    absl::InlinedVector<Lag, 2> lagsAround(TaskId task, std::int64_t step) const;
    /// Over the task's steps from `from` up to `to`.
    LagRange lagRange(TaskId task, std::int64_t from, std::int64_t to) const;
    /// The stretches of the task's steps within which the watermark only rises, as indexes from and up to.
    std::vector<std::pair<std::int64_t, std::int64_t>> risingSteps(TaskId task) const;

private:
    std::int64_t m_aggregateCount;
    Seq m_recordsBefore;
    FiringId m_firstFiring = 0;
    SharedLog<Fate> m_fates;
    SharedLog<NotableEvent> m_lost;
    /// Index for index with `m_lost`.
    SharedLog<LossReason> m_lossReasons;
    SharedLog<NotableEvent> m_late;
    SharedLog<NotableEvent> m_rejected;
    SharedLog<Merge> m_merges;
    SharedLog<IdleChange> m_idleChanges;

    SharedLog<FiringFacts> m_firings;
    SharedLog<Cell> m_values;
    /// Either empty, or for every firing the count and the values of its total.
    SharedLog<Cell> m_totals;
    /// Pairs of a firing and a further earlier firing that it replaces, as happens after sessions merge.
    SharedLog<std::pair<FiringId, FiringId>> m_alsoFollows;
    SharedLog<TimeSpan> m_firingBlocks;

    std::vector<SharedLog<WatermarkStep>> m_steps;
    /// By task, for each full block of its steps.
    std::vector<SharedLog<LagRange>> m_lagBlocks;
    std::vector<Position> m_restarts;
};

/// The index after the last of `entries` up to record `seq`.
template <typename Entry>
std::int64_t countThrough(const SharedLog<Entry>& entries, Seq seq) {
    return entries.partitionPoint([&](const Entry& entry) { return entry.seq <= seq; });
}

/// The event times that a firing covers: its window, or for an endless one, its events.
inline TimeSpan extentOf(const FiringFacts& firing) {
    return firing.window.isEndless() ? TimeSpan{firing.first, plus(firing.last, Duration(1))} : firing.window;
}

} // namespace tidemark
