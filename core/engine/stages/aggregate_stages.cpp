#include "engine/stages/aggregate_stages.h"

namespace tidemark {

void AggregateStage::take(const StageRow& row, StageFlow& flow) {
    Values result = pick(row.values, m_plan->key);
    const auto [entry, isNew] = m_groups.try_emplace(result);
    if (isNew && !adds(row.kind)) {
        m_groups.erase(entry);
        flow.decide(row.seq, Outcome::Unmatched);
        return;
    }
    Group& group = entry->second;
    m_keptValues += group.tallies.apply(m_plan->aggregates, row.kind, row.values);
    if (group.tallies.rows() == 0) {
        flow.handOn(RowKind::Delete, group.sent, row.seq);
        m_keptValues -= group.tallies.keptValues();
        m_groups.erase(entry);
        return;
    }
    group.tallies.appendResults(m_plan->aggregates, result);
    if (!isNew && result == group.sent) {
        flow.decide(row.seq, Outcome::Passed);
        return;
    }
    if (!isNew)
        flow.handOn(RowKind::UpdateBefore, group.sent, row.seq);
    group.sent = std::move(result);
    flow.handOn(isNew ? RowKind::Insert : RowKind::UpdateAfter, group.sent, row.seq);
}

void OverStage::take(const StageRow& row, StageFlow& flow) {
    const Values key = pick(row.values, m_plan->key);
    if (m_followsClock && !isBoundedByTime()) {
        Partition& partition = m_partitions[key];
        enter(partition, flow.now(), row.values);
        handOn(partition, {row.seq, row.values}, flow);
        return;
    }
    const Millis time = m_followsClock ? flow.now() : eventTimeOf(row.values[m_plan->time]);
    if (!m_plan->preceding && time <= flow.watermark()) {
        flow.decide(row.seq, Outcome::Dropped);
        return;
    }
    Partition& partition = m_partitions[key];
    if (m_plan->preceding && !m_followsClock && time <= partition.lastTime) {
        flow.decide(row.seq, Outcome::Dropped, partition.lastRow);
        return;
    }
    const Millis due = m_followsClock ? time + 1 : time;
    partition.waiting.emplace(due, HeldRow{row.seq, row.values});
    ++m_held;
    m_timers.set(due, key);
    // The timer that this one replaces still fires, and so moves `lastTime` on, as in Flink.
    if (isBoundedByTime() && partition.forgetsAt <= time + *m_plan->preceding) {
        partition.forgetsAt = time + *m_plan->preceding + *m_plan->preceding / 2 + 1;
        m_timers.set(*partition.forgetsAt, key);
    }
}

void OverStage::advance(StageFlow& flow) {
    while (const std::optional<KeyTimers::Timer> timer = m_timers.takeDue(flow)) {
        const auto& [time, key] = *timer;
        Partition& partition = m_partitions[key];
        if (partition.forgetsAt && *partition.forgetsAt <= time) {
            for (const auto& [due, row] : partition.waiting)
                flow.decide(row.seq, Outcome::Dropped);
            m_held -= std::ssize(partition.waiting) + std::ssize(partition.frame) + partition.tallies.keptValues();
            m_partitions.erase(key);
        } else {
            release(partition, time, flow);
        }
    }
}

void OverStage::release(Partition& partition, Millis time, StageFlow& flow) {
    const auto end = partition.waiting.upper_bound(time);
    for (auto row = partition.waiting.begin(); row != end && !m_plan->countsRows; ++row)
        enter(partition, time, row->second.values);
    for (auto row = partition.waiting.begin(); row != end; row = partition.waiting.erase(row)) {
        if (m_plan->countsRows)
            enter(partition, time, row->second.values);
        --m_held;
        handOn(partition, std::move(row->second), flow);
    }
    partition.lastTime = time;
}

void OverStage::enter(Partition& partition, Millis time, const Values& row) {
    if (const std::optional<std::int64_t> reach = m_plan->preceding) {
        auto& frame = partition.frame;
        while (!frame.empty() && (m_plan->countsRows ? std::ssize(frame) : time - frame.front().first) > *reach) {
            m_held += partition.tallies.apply(m_plan->aggregates, RowKind::Delete, frame.front().second) - 1;
            frame.pop_front();
        }
        frame.emplace_back(time, row);
        ++m_held;
    }
    m_held += partition.tallies.apply(m_plan->aggregates, RowKind::Insert, row);
}

void OverStage::handOn(Partition& partition, HeldRow row, StageFlow& flow) const {
    partition.tallies.appendResults(m_plan->aggregates, row.values);
    partition.lastRow = row.seq;
    flow.handOn(RowKind::Insert, row.values, row.seq);
}

} // namespace tidemark
