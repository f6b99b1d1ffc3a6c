#pragma once

#include "engine/earliest_tree.h"
#include "model/event.h"
#include "model/policy.h"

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
    /// The record that last raised it, or 0.
    Seq raisedBy = 0;
    InputId input = 0;
    PartitionStatus status = PartitionStatus::Unknown;
};

/// The watermark that a record proposes for its partition; minus infinity if it proposes none.
inline Timestamp proposedWatermark(const WatermarkSettings& settings, const Event& event, std::span<const Cell> cells) {
    if (!settings.explicitField.empty())
        return cells.back().time();
    const bool isTooFarAhead =
        settings.maxFutureSkew > kNoTime && elapsed(event.arrival, event.time) > settings.maxFutureSkew;
    return isTooFarAhead ? kMinusInfinity : minus(event.time, settings.maxOutOfOrderness);
}

/// Keeps the watermark of each partition, and says what could be published and when.
class WatermarkTracker {
public:
    explicit WatermarkTracker(WatermarkSettings settings) : m_settings(std::move(settings)) {}

    /// The silence of partitions that have had no record counts from `now`, and ticks from `firstArrival`.
    void start(Timestamp now, Timestamp firstArrival);
    /// Makes the partition count, at minus infinity, unless it does already.
    void announce(PartitionId partition, InputId input, Timestamp now);
    /// A record arrived that proposes `watermark` for its partition; minus infinity proposes nothing.
    void hear(const Event& event, Seq seq, Timestamp watermark);
    void endInput(InputId input);
    /// True if any partition became idle.
    bool markIdle(Timestamp now);

    /// The minimum over the partitions at `now`; minus infinity if none counts.
    Timestamp minimumAt(Timestamp now) const;
    /// Whether an idle partition can carry the minimum beyond `published` with no further record.
    bool followsClock(Timestamp published) const;
    Timestamp nextIdleAt() const { return plus(m_lastHeard.earliest(), m_settings.idleTimeout); }
    /// The next instant after `now` at which publishing matters, if nothing is heard: the minimum has news, reaches
    /// `threshold`, or stops following the clock.
    Timestamp nextPublishAt(Timestamp now, Timestamp published, Timestamp threshold) const;
    /// The last instant of publishing up to `time`.
    Timestamp lastTickBy(Timestamp time) const;

    const std::vector<PartitionState>& partitions() const { return m_partitions; }
    Timestamp watermarkOf(PartitionId partition, Timestamp now) const;
    /// The partition that sets the minimum.
    std::optional<PartitionId> slowest(Timestamp now) const;

private:
    Timestamp following(Timestamp watermark, Timestamp now) const {
        return std::max(watermark, minus(now, m_settings.maxOutOfOrderness));
    }
    Timestamp firstTickFrom(Timestamp time) const;
    void activate(PartitionId partition, InputId input, Timestamp now);
    void setLastHeard(PartitionId partition, Timestamp now);

    WatermarkSettings m_settings;
    Timestamp m_firstArrival = kMinusInfinity;
    std::int64_t m_tickPhase = 0;
    std::vector<PartitionState> m_partitions;
    EarliestTree m_active;
    /// Idle partitions that follow the clock; excluded ones are in neither tree.
    EarliestTree m_following;
    /// Active partitions, if they can become idle.
    EarliestTree m_lastHeard;
};

inline void WatermarkTracker::hear(const Event& event, Seq seq, Timestamp watermark) {
    const PartitionId id = event.partition;
    if (id >= m_partitions.size() || m_partitions[id].status != PartitionStatus::Active)
        activate(id, event.input, event.arrival);
    setLastHeard(id, event.arrival);
    PartitionState& partition = m_partitions[id];
    if (watermark > partition.watermark) {
        partition.watermark = watermark;
        partition.raisedBy = seq;
        m_active.set(id, watermark);
    }
}

inline void WatermarkTracker::setLastHeard(PartitionId partition, Timestamp now) {
    m_partitions[partition].lastHeard = now;
    if (m_settings.idleTimeout > kNoTime && isFinite(m_firstArrival))
        m_lastHeard.set(partition, now);
}

inline Timestamp WatermarkTracker::minimumAt(Timestamp now) const {
    const Timestamp minimum = std::min(m_active.earliest(), following(m_following.earliest(), now));
    return minimum == kPlusInfinity ? kMinusInfinity : minimum;
}

} // namespace tidemark
