#include "engine/watermark_tracker.h"

namespace tidemark {

void WatermarkTracker::start(Timestamp now, Timestamp firstArrival) {
    m_firstArrival = firstArrival;
    m_tickPhase = m_settings.interval > kNoTime ? floorMod(toMicros(firstArrival), m_settings.interval.count()) : 0;
    for (PartitionId id = 0; id < m_partitions.size(); ++id) {
        if (m_partitions[id].status == PartitionStatus::Active)
            setLastHeard(id, now);
    }
}

void WatermarkTracker::announce(PartitionId partition, InputId input, Timestamp now) {
    if (partition < m_partitions.size() && m_partitions[partition].status != PartitionStatus::Unknown)
        return;
    activate(partition, input, now);
    setLastHeard(partition, now);
}

void WatermarkTracker::activate(PartitionId partition, InputId input, Timestamp now) {
    if (partition >= m_partitions.size())
        m_partitions.resize(partition + std::size_t{1});
    PartitionState& state = m_partitions[partition];
    state.watermark = watermarkOf(partition, now);
    state.input = input;
    state.status = PartitionStatus::Active;
    m_following.unset(partition);
    m_active.set(partition, state.watermark);
}

void WatermarkTracker::endInput(InputId input) {
    for (PartitionId id = 0; id < m_partitions.size(); ++id) {
        PartitionState& state = m_partitions[id];
        if (state.input != input || state.status == PartitionStatus::Unknown)
            continue;
        state.status = PartitionStatus::Ended;
        m_active.unset(id);
        m_following.unset(id);
        m_lastHeard.unset(id);
    }
}

bool WatermarkTracker::markIdle(Timestamp now) {
    bool any = false;
    for (; nextIdleAt() <= now; any = true) {
        const std::size_t id = m_lastHeard.earliestSlot();
        m_partitions[id].status = PartitionStatus::Idle;
        m_lastHeard.unset(id);
        m_active.unset(id);
        if (m_settings.idleMode == IdleMode::Advance)
            m_following.set(id, m_partitions[id].watermark);
    }
    return any;
}

bool WatermarkTracker::followsClock(Timestamp published) const {
    return m_following.earliest() != kPlusInfinity && m_active.earliest() > published;
}

Timestamp WatermarkTracker::nextPublishAt(Timestamp now, Timestamp published, Timestamp threshold) const {
    const Timestamp soonest = plus(now, Duration(1));
    if (minimumAt(now) > published)
        return firstTickFrom(soonest);
    if (!followsClock(published))
        return kPlusInfinity;
    const Timestamp target = std::min(threshold, m_active.earliest());
    return firstTickFrom(std::max(soonest, plus(target, m_settings.maxOutOfOrderness)));
}

Timestamp WatermarkTracker::lastTickBy(Timestamp time) const {
    const std::int64_t interval = m_settings.interval.count();
    if (interval == 0)
        return time;
    const std::int64_t phase = floorMod(toMicros(time), interval) - m_tickPhase;
    return minus(time, Duration(phase < 0 ? phase + interval : phase));
}

Timestamp WatermarkTracker::firstTickFrom(Timestamp time) const {
    const Timestamp last = lastTickBy(time);
    return last == time ? time : plus(last, m_settings.interval);
}

Timestamp WatermarkTracker::watermarkOf(PartitionId partition, Timestamp now) const {
    const PartitionState& state = m_partitions[partition];
    const bool follows = state.status == PartitionStatus::Idle && m_settings.idleMode == IdleMode::Advance;
    return follows ? following(state.watermark, now) : state.watermark;
}

std::optional<PartitionId> WatermarkTracker::slowest(Timestamp now) const {
    const bool activeIsSlowest = m_active.earliest() <= following(m_following.earliest(), now);
    const EarliestTree& tree = activeIsSlowest ? m_active : m_following;
    if (tree.earliest() == kPlusInfinity)
        return std::nullopt;
    return static_cast<PartitionId>(tree.earliestSlot());
}

} // namespace tidemark
