#include "engine/stages/dedup_stages.h"

namespace tidemark {

namespace {

/// Puts a row in the place of another, or in an empty one, and tells the stages that follow.
void replaceHeld(HeldRow& held, HeldRow row, StageFlow& flow) {
    const bool isFirst = held.seq == 0;
    if (!isFirst)
        flow.handOn(RowKind::UpdateBefore, held.values, held.seq);
    held = std::move(row);
    flow.handOn(isFirst ? RowKind::Insert : RowKind::UpdateAfter, held.values, held.seq);
}

} // namespace

void NormalizeStage::take(const StageRow& row, StageFlow& flow) {
    Values key = pick(row.values, m_plan->key);
    if (adds(row.kind)) {
        HeldRow& latest = m_latest[std::move(key)];
        // Flink compares the kinds of the rows too, and keeps each as an insert.
        if (row.kind == RowKind::Insert && latest.values == row.values)
            flow.decide(row.seq, Outcome::Duplicate, latest.seq);
        else
            replaceHeld(latest, {row.seq, row.values}, flow);
    } else if (const auto deleted = m_latest.extract(key)) {
        flow.handOn(RowKind::Delete, deleted.mapped().values, std::array{deleted.mapped().seq, row.seq});
    } else {
        flow.decide(row.seq, Outcome::Unmatched);
    }
}

void DedupStage::take(const StageRow& row, StageFlow& flow) {
    if (row.kind != RowKind::Insert)
        throw JobFailure{"The row is an update, but a deduplication takes only inserts."};
    if (m_plan->keepsLast) {
        keepLast(row, flow);
    } else if (m_plan->time) {
        keepEarliest(row, flow);
    } else if (Winner& winner = m_winners[m_winners.enter(row.values, m_plan->key)]; winner.seq == 0) {
        winner.seq = row.seq;
        flow.handOn(RowKind::Insert, withRank(row.values, 1), row.seq);
    } else {
        flow.decide(row.seq, Outcome::Duplicate, winner.seq);
    }
}

void DedupStage::keepEarliest(const StageRow& row, StageFlow& flow) {
    const Millis time = timeOf(row.values);
    if (time < flow.watermark()) {
        flow.decide(row.seq, Outcome::Dropped);
        return;
    }
    const KeyId key = m_winners.enter(row.values, m_plan->key);
    HeldRow& winner = m_winners[key];
    if (winner.seq != 0) {
        if (winner.values.empty() || timeOf(winner.values) <= time) {
            flow.decide(row.seq, Outcome::Duplicate, winner.seq);
            return;
        }

        flow.decide(winner.seq, Outcome::Duplicate, row.seq);
    }
    winner = {row.seq, withRank(row.values, 1)};
    m_alarms.set(time, key);
}

void DedupStage::keepLast(const StageRow& row, StageFlow& flow) {
    Winner& winner = m_winners[m_winners.enter(row.values, m_plan->key)];
    Values ranked = withRank(row.values, 1);
    if (winner.seq != 0) {
        if (m_plan->time ? timeOf(ranked) < timeOf(winner.values) : !winner.isUpdate && ranked == winner.values) {
            flow.decide(row.seq, Outcome::Duplicate, winner.seq);
            return;
        }
        flow.decide(winner.seq, Outcome::Duplicate, row.seq);
        winner.isUpdate = true;
    }
    replaceHeld(winner, {row.seq, std::move(ranked)}, flow);
}

void DedupStage::advance(StageFlow& flow) {
    const Millis watermark = flow.watermark();
    const auto fetchRow = [this](KeyId key) {
        for (const Value& value : m_winners[key].values)
            fetchEarly(&value);
    };
    while (const auto alarm = m_alarms.takeDue(watermark, m_winners, fetchRow)) {
        // A row that was replaced by an earlier one has left its alarm behind.
        if (HeldRow& winner = m_winners[alarm->second]; !winner.values.empty())
            flow.handOn(RowKind::Insert, std::exchange(winner.values, Values()), winner.seq);
    }
}

} // namespace tidemark
