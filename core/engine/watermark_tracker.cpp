#include "engine/watermark_tracker.h"

#include "model/invariant.h"

namespace tidemark {

WatermarkTracker::WatermarkTracker(const Policy& policy, std::size_t inputCount)
    : m_settings(policy.watermark), m_tables(policy.engine.tables),
      m_noticesIdlenessAtTicks(traitsOf(policy.engine.type).hasSubtasks), m_subtasks(policy.engine, inputCount) {
    if (m_noticesIdlenessAtTicks)
        m_settings.idleMode = IdleMode::Exclude;
}

void WatermarkTracker::start(Timestamp now, Timestamp firstArrival) {
    m_firstArrival = firstArrival;
    m_tickPhase =
        m_settings.interval > kZeroDuration ? floorMod(toMicros(firstArrival), m_settings.interval.count()) : 0;
    for (PartitionId id = 0; id < m_partitions.size(); ++id) {
        if (m_partitions[id].status == PartitionStatus::Active)
            startSilence(id, now, false);
    }
    for (InputId input = 0; input * m_subtasks.perInput() < m_subtasks.size(); ++input) {
        if (const Duration timeout = idleTimeoutOf(input); timeout > kZeroDuration)
            m_subtasks.idleEmptyOnesAt(input, m_settings.interval > kZeroDuration
                                                  ? idleTickAfter(plus(lastTickBy(now), m_settings.interval), timeout)
                                                  : plus(now, timeout + Duration(1)));
    }
}

void WatermarkTracker::announce(PartitionId partition, InputId input, Timestamp now) {
    const PartitionStatus status =
        partition < m_partitions.size() ? m_partitions[partition].status : PartitionStatus::Unknown;
    if (status == PartitionStatus::Active || status == PartitionStatus::Idle)
        return;
    activate(partition, input, now);
    startSilence(partition, now, false);
}

[[gnu::noinline]] void WatermarkTracker::wake(PartitionId partition, const Event& event, Seq seq, DecisionSink& sink) {
    if (partition < m_partitions.size() && m_partitions[partition].status == PartitionStatus::Idle)
        sink.idleChanged({event.arrival, seq, watermarkOf(partition, event.arrival), partition, false});
    activate(partition, event.input, event.arrival);
}

void WatermarkTracker::startSilence(PartitionId partition, Timestamp now, bool hasHadRecord) {
    m_partitions[partition].lastHeard = now;
    const Duration timeout = idleTimeoutOf(m_partitions[partition].input);
    if (timeout == kZeroDuration || !isFinite(m_firstArrival))
        return;
    if (!m_noticesIdlenessAtTicks) {
        setIdleAt(partition, plus(now, timeout));
    } else if (m_settings.interval > kZeroDuration) {
        // The next tick still finds the record, so only the one after it starts the silence.
        const Timestamp nextTick = plus(lastTickBy(now), m_settings.interval);
        setIdleAt(partition, idleTickAfter(hasHadRecord ? plus(nextTick, m_settings.interval) : nextTick, timeout));
    } else {
        for (; hasHadRecord && !m_justHeard.empty(); m_justHeard.pop_back()) {
            if (m_partitions[m_justHeard.back()].status == PartitionStatus::Active)
                setIdleAt(m_justHeard.back(), plus(plus(now, timeout), Duration(1)));
        }
        setIdleAt(partition, kPlusInfinity);
        m_justHeard.push_back(partition);
    }
}

void WatermarkTracker::setIdleAt(PartitionId partition, Timestamp instant) {
    m_partitions[partition].idleAt = isAwaited(partition) ? kPlusInfinity : instant;
    m_idleAt.set(partition, m_partitions[partition].idleAt);
}

void WatermarkTracker::setBehind(PartitionId partition, bool isBehind, Timestamp now, Seq seq, DecisionSink& sink) {
    if (partition < m_partitions.size() && std::exchange(m_partitions[partition].isBehind, isBehind) != isBehind)
        restartSilence(partition, now, seq, sink);
}

void WatermarkTracker::countReasonToWait(InputId input, int change, Timestamp now, Seq seq, DecisionSink& sink) {
    m_reasonsToWait.resize(std::max(m_reasonsToWait.size(), input + std::size_t{1}));
    m_reasonsToWait[input] = std::max(m_reasonsToWait[input] + change, 0);
    for (PartitionId id = 0; id < m_partitions.size(); ++id) {
        if (m_partitions[id].input == input)
            restartSilence(id, now, seq, sink);
    }
}

void WatermarkTracker::restartSilence(PartitionId partition, Timestamp now, Seq seq, DecisionSink& sink) {
    PartitionState& state = m_partitions[partition];
    if (state.status == PartitionStatus::Idle && isAwaited(partition))
        wake(partition, {.arrival = now, .input = state.input}, seq, sink);
    if (state.status != PartitionStatus::Active)
        return;
    const Timestamp lastHeard = state.lastHeard;
    startSilence(partition, now, false);
    state.lastHeard = lastHeard;
}

void WatermarkTracker::remove(PartitionId partition, Timestamp now, Seq seq, DecisionSink& sink) {
    if (partition >= m_partitions.size() || m_partitions[partition].status == PartitionStatus::Unknown)
        return;
    PartitionState& state = m_partitions[partition];
    if (state.status == PartitionStatus::Idle)
        sink.idleChanged({now, seq, watermarkOf(partition, now), partition, false});
    state.status = PartitionStatus::Ended;
    m_subtasks.valveAt(state.seat).remove(state.seat.inlet);
    m_following.unset(partition);
    setIdleAt(partition, kPlusInfinity);
}

void WatermarkTracker::activate(PartitionId partition, InputId input, Timestamp now) {
    if (partition >= m_partitions.size())
        m_partitions.resize(partition + std::size_t{1});
    PartitionState& state = m_partitions[partition];
    if (state.status == PartitionStatus::Unknown) {
        const bool isShared = m_subtasks.perInput() > 1;
        ensure(!isShared || m_names != nullptr, "the engine has the names before it takes an event");
        state.seat = m_subtasks.seat(partition, input, isShared ? m_names->partition(partition).value : "");
    }
    state.watermark = watermarkOf(partition, now);
    state.input = input;
    state.status = PartitionStatus::Active;
    m_following.unset(partition);
    makeCount(state);
}

void WatermarkTracker::endInput(InputId input, Timestamp now, Seq seq, DecisionSink& sink) {
    for (PartitionId id = 0; id < m_partitions.size(); ++id) {
        if (m_partitions[id].input == input)
            remove(id, now, seq, sink);
    }
    m_subtasks.endInput(input);
}

void WatermarkTracker::forgetWatermarks() {
    for (PartitionState& partition : m_partitions) {
        partition.watermark = kMinusInfinity;
        partition.raisedBy = 0;
        if (partition.status == PartitionStatus::Active)
            makeCount(partition);
    }
}

bool WatermarkTracker::markIdle(Timestamp now, Seq seq, DecisionSink& sink) {
    bool any = false;
    for (; m_idleAt.earliest() <= now; any = true) {
        const auto id = static_cast<PartitionId>(m_idleAt.earliestSlot());
        m_partitions[id].status = PartitionStatus::Idle;
        setIdleAt(id, kPlusInfinity);
        m_subtasks.valveAt(m_partitions[id].seat).setIdle(m_partitions[id].seat.inlet);
        if (m_settings.idleMode == IdleMode::Advance)
            m_following.set(id, m_partitions[id].watermark);
        sink.idleChanged({now, seq, watermarkOf(id, now), id, true});
    }
    return any;
}

bool WatermarkTracker::followsClock(Timestamp published) const {
    return m_following.earliest() != kPlusInfinity && m_subtasks.lowest() > published;
}

Timestamp WatermarkTracker::nextPublishAt(Timestamp now, Timestamp published, Timestamp threshold) const {
    const Timestamp soonest = plus(now, Duration(1));
    if (minimumAt(now) > published)
        return firstTickFrom(soonest);
    if (!followsClock(published))
        return kPlusInfinity;
    const Timestamp target = std::min(threshold, m_subtasks.lowest());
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
    if (m_subtasks.lowest() <= following(m_following.earliest(), now))
        return m_subtasks.slowest();
    return static_cast<PartitionId>(m_following.earliestSlot());
}

} // namespace tidemark
