#pragma once

#include "engine/subtasks.h"
#include "model/decision.h"
#include "model/names.h"

#include <optional>
#include <span>
#include <vector>

namespace tidemark {

enum class PartitionStatus : std::uint8_t { Unknown, Active, Idle, Ended };

struct PartitionState {
    /// Where its records have brought it. An idle partition may since have followed the clock.
    Timestamp watermark = kMinusInfinity;
    /// The arrival of its last record; for one that has had none, when it began to count.
    Timestamp lastHeard = kMinusInfinity;
    /// When it becomes idle, if it stays silent.
    Timestamp idleAt = kPlusInfinity;
    /// The record that last raised it, or 0.
    Seq raisedBy = 0;
    Subtasks::Seat seat;
    InputId input = 0;
    PartitionStatus status = PartitionStatus::Unknown;
    /// It has records that have not been read, or cannot be asked whether it has.
    bool isBehind = false;
};

/// Keeps the watermark of each partition, and says what could be published and when. A partition is whatever has a
/// watermark of its own under the engine's rules, so it may be a whole input or a task.
class WatermarkTracker {
public:
    WatermarkTracker(const Policy& policy, std::size_t inputCount);

    /// A partition's name says which subtask reads it.
    void useNames(const Names* names) { m_names = names; }

    /// The silence of partitions that have had no record counts from `now`, and ticks from `firstArrival`.
    void start(Timestamp now, Timestamp firstArrival);
    /// Makes the partition count, at minus infinity, unless it does already.
    void announce(PartitionId partition, InputId input, Timestamp now);
    /// A record arrived that proposes `watermark` for its partition; minus infinity proposes nothing.
    void hear(PartitionId id, const Event& event, Timestamp watermark, Seq seq, DecisionSink& sink);
    /// Without an idle timeout, `noteArrival` is then all that `hear` would do.
    bool isUnmovedBy(PartitionId id, Timestamp watermark) const {
        return id < m_partitions.size() && m_partitions[id].status == PartitionStatus::Active &&
               watermark <= m_partitions[id].watermark;
    }
    void noteArrival(PartitionId id, Timestamp arrival) { m_partitions[id].lastHeard = arrival; }
    void endInput(InputId input, Timestamp now, Seq seq, DecisionSink& sink);
    /// A partition that is behind is not idle, and its silence counts from when it has caught up.
    void setBehind(PartitionId partition, bool isBehind, Timestamp now, Seq seq, DecisionSink& sink);
    /// Like `setBehind`, for all partitions of an input. An input may be both down and behind, so the reasons are
    /// counted. `change` is 1 or −1.
    void countReasonToWait(InputId input, int change, Timestamp now, Seq seq, DecisionSink& sink);
    /// It no longer counts, until it is announced again.
    void remove(PartitionId partition, Timestamp now, Seq seq, DecisionSink& sink);
    /// Every partition goes back to minus infinity.
    void forgetWatermarks();
    /// True if any partition became idle.
    bool markIdle(Timestamp now, Seq seq, DecisionSink& sink);

    Subtasks& subtasks() { return m_subtasks; }
    const Subtasks& subtasks() const { return m_subtasks; }

    /// The minimum over the partitions at `now`; minus infinity if none counts.
    Timestamp minimumAt(Timestamp now) const;
    /// Whether an idle partition can carry the minimum beyond `published` with no further record.
    bool followsClock(Timestamp published) const;
    Timestamp nextIdleAt() const { return m_idleAt.earliest(); }
    /// The next instant after `now` at which the watermark must be published even if no record comes. That is when the
    /// minimum has an unpublished change, reaches `threshold`, or stops following the clock.
    Timestamp nextPublishAt(Timestamp now, Timestamp published, Timestamp threshold) const;
    /// The last instant of publishing up to `time`.
    Timestamp lastTickBy(Timestamp time) const;
    Timestamp firstTickFrom(Timestamp time) const;

    const std::vector<PartitionState>& partitions() const { return m_partitions; }
    Timestamp watermarkOf(PartitionId partition, Timestamp now) const;
    /// Whether the partition takes part in the minimum.
    bool counts(PartitionId partition) const {
        const PartitionStatus status = m_partitions[partition].status;
        return status == PartitionStatus::Active ||
               (status == PartitionStatus::Idle && m_settings.idleMode == IdleMode::Advance);
    }
    /// Tidemark cannot tell whether the partition is silent, since it has not read all that it may have.
    bool isAwaited(PartitionId partition) const {
        const PartitionState& state = m_partitions[partition];
        return state.isBehind || (state.input < m_reasonsToWait.size() && m_reasonsToWait[state.input] > 0);
    }

    /// The partition that sets the minimum.
    std::optional<PartitionId> slowest(Timestamp now) const;

private:
    Timestamp following(Timestamp watermark, Timestamp now) const {
        return std::max(watermark, minus(now, m_settings.maxOutOfOrderness));
    }
    void activate(PartitionId partition, InputId input, Timestamp now);
    void wake(PartitionId partition, const Event& event, Seq seq, DecisionSink& sink);
    void startSilence(PartitionId partition, Timestamp now, bool hasHadRecord);
    void restartSilence(PartitionId partition, Timestamp now, Seq seq, DecisionSink& sink);
    /// The tick at which a silence that is first noticed at the tick `start` has lasted too long.
    Timestamp idleTickAfter(Timestamp start, Duration timeout) const {
        return plus(lastTickBy(plus(start, timeout)), m_settings.interval);
    }
    Duration idleTimeoutOf(InputId input) const {
        return input < m_tables.size() ? m_tables[input].idleTimeout : m_settings.idleTimeout;
    }
    void setIdleAt(PartitionId partition, Timestamp instant);
    void makeCount(const PartitionState& state) {
        m_subtasks.valveAt(state.seat).count(state.seat.inlet, state.watermark);
    }

    WatermarkSettings m_settings;
    std::vector<TableReading> m_tables;
    /// Silence is counted from tick to tick, and not from a partition's last record.
    bool m_noticesIdlenessAtTicks;
    const Names* m_names = nullptr;
    Timestamp m_firstArrival = kMinusInfinity;
    std::int64_t m_tickPhase = 0;
    std::vector<PartitionState> m_partitions;
    std::vector<int> m_reasonsToWait;
    Subtasks m_subtasks;
    /// Idle partitions that follow the clock.
    EarliestTree m_following;
    /// Active partitions, if they can become idle.
    EarliestTree m_idleAt;
    /// The partitions that have just had a record. Without an interval, their silence starts with the next record of
    /// another partition.
    std::vector<PartitionId> m_justHeard;
};

inline void WatermarkTracker::hear(PartitionId id, const Event& event, Timestamp watermark, Seq seq,
                                   DecisionSink& sink) {
    if (id >= m_partitions.size() || m_partitions[id].status != PartitionStatus::Active)
        wake(id, event, seq, sink);
    PartitionState& partition = m_partitions[id];
    partition.lastHeard = event.arrival;
    if (m_settings.idleTimeout > kZeroDuration)
        startSilence(id, event.arrival, true);
    if (watermark > partition.watermark) {
        partition.watermark = watermark;
        partition.raisedBy = seq;
        makeCount(partition);
    }
}

inline Timestamp WatermarkTracker::minimumAt(Timestamp now) const {
    const Timestamp minimum = std::min(m_subtasks.lowest(), following(m_following.earliest(), now));
    return minimum == kPlusInfinity ? kMinusInfinity : minimum;
}

} // namespace tidemark
