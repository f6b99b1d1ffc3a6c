#include "engine/stages/join_stages.h"

namespace tidemark {

void JoinStage::take(const StageRow& row, StageFlow& flow) {
    const SideRow arrived{row.side, row.seq, row.values};
    const auto entry = m_rows.try_emplace(m_pairer.keyOf(row)).first;
    Side& own = entry->second[row.side];
    Side& others = entry->second[1 - row.side];
    const bool canMatch = m_pairer.canMatch(entry->first);
    Partners partners;
    for (auto other = others.begin(); canMatch && other != others.end(); ++other) {
        if (m_pairer.accepts(arrived, other->second.values, flow))
            partners.push_back(&*other);
    }
    const bool isWantedAlone = m_pairer.type() == JoinType::Anti && row.side == 0;
    if (partners.empty() && !isWantedAlone && (!canMatch || !adds(row.kind)))
        flow.decide(row.seq, Outcome::Unmatched, canMatch && !others.empty() ? others.rbegin()->first : 0);
    if (m_pairer.givesOnlyLeft())
        sendLeft(row, partners, flow);
    else
        sendPairs(row, partners, flow);

    m_held -= std::ssize(own);
    keep(row, std::ssize(partners), own);
    m_held += std::ssize(own);
    if (own.empty() && others.empty())
        m_rows.erase(entry);
}

/// As in Flink, the partners of a row that an upsert replaces still count it.
void JoinStage::keep(const StageRow& row, std::int64_t partners, Side& side) {
    const Edge& edge = m_stage->inputs[row.side];
    if (m_stage->takesUpdates) {
        const ColumnList& upsertKey = m_plan->upsertKeys[row.side];
        const Values identity = edge.omitsUpdateBefore ? pick(row.values, upsertKey) : row.values;
        if (!adds(row.kind) || edge.omitsUpdateBefore)
            side.erase(m_finders[row.side].remove(identity));
        if (adds(row.kind))
            m_finders[row.side].add(identity, row.seq);
    }
    if (adds(row.kind))
        side.emplace_hint(side.end(), row.seq, Kept{row.values, partners});
}

void JoinStage::sendPairs(const StageRow& row, const Partners& partners, StageFlow& flow) {
    const SideRow arrived{row.side, row.seq, row.values};
    const std::size_t otherSide = 1 - row.side;
    const bool isAdded = adds(row.kind);
    const RowKind plainKind = isAdded ? RowKind::Insert : RowKind::Delete;
    if (partners.empty() && m_pairer.isOuter(row.side))
        m_pairer.emitAlone(plainKind, arrived, flow);
    for (Side::value_type* partner : partners) {
        if (isAdded && partner->second.partners++ == 0 && m_pairer.isOuter(otherSide))
            m_pairer.emitAlone(RowKind::Delete, {otherSide, partner->first, partner->second.values}, flow);
    }
    const bool keepsKind = !m_pairer.isOuter(row.side) && !(isAdded && m_pairer.isOuter(otherSide));
    for (const Side::value_type* partner : partners)
        m_pairer.emitPair(keepsKind ? row.kind : plainKind, arrived, partner->first, partner->second.values, flow);
    for (Side::value_type* partner : partners) {
        if (!isAdded && --partner->second.partners == 0 && m_pairer.isOuter(otherSide))
            m_pairer.emitAlone(RowKind::Insert, {otherSide, partner->first, partner->second.values}, flow);
    }
}

void JoinStage::sendLeft(const StageRow& row, const Partners& partners, StageFlow& flow) {
    const SideRow arrived{row.side, row.seq, row.values};
    const bool isAnti = m_pairer.type() == JoinType::Anti;
    if (row.side == 0) {
        if (isAnti && partners.empty())
            m_pairer.emitAlone(row.kind, arrived, flow);
        else if (isAnti)
            flow.decide(row.seq, Outcome::Filtered, partners.front()->first);
        else if (!partners.empty())
            m_pairer.emitPair(row.kind, arrived, partners.front()->first, partners.front()->second.values, flow);
        return;
    }
    if (!partners.empty())
        flow.decide(row.seq, Outcome::Passed);
    const RowKind opposite = adds(row.kind) ? RowKind::Delete : RowKind::Insert;
    for (Side::value_type* partner : partners) {
        Kept& left = partner->second;
        if (adds(row.kind) ? left.partners++ == 0 : --left.partners == 0)
            m_pairer.emitPair(isAnti ? opposite : row.kind, arrived, partner->first, left.values, flow);
    }
}

void LookupJoinStage::take(const StageRow& row, StageFlow& flow) {
    Values key = m_pairer.keyOf(row);
    if (row.side == 1) {
        m_table[std::move(key)].push_back({row.seq, row.values});
        ++m_held;
        return;
    }
    const SideRow arrived{0, row.seq, row.values};
    const auto entry = m_pairer.canMatch(key) ? m_table.find(key) : m_table.end();
    const auto candidates = entry == m_table.end() ? std::span<const HeldRow>() : entry->second;
    bool isMatched = false;
    for (const HeldRow& candidate : candidates) {
        if (m_pairer.accepts(arrived, candidate.values, flow)) {
            isMatched = true;
            m_pairer.emitPair(row.kind, arrived, candidate.seq, candidate.values, flow);
        }
    }
    if (!isMatched)
        m_pairer.giveUp(row.kind, arrived, candidates.empty() ? 0 : candidates.front().seq, flow);
}

} // namespace tidemark
