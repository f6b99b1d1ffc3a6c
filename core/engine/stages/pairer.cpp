#include "engine/stages/pairer.h"

namespace tidemark {

bool Pairer::canMatch(std::span<const Value> key) const {
    for (std::size_t index = 0; index < key.size(); ++index) {
        if (key[index].isNull() && !m_pairing->matchesNull[index])
            return false;
    }
    return true;
}

const Values& Pairer::joined(const SideRow& row, const Values& other) {
    const Values& left = row.side == 0 ? row.values : other;
    const Values& right = row.side == 0 ? other : row.values;
    m_joined.resize(left.size() + right.size());
    std::ranges::copy(right, std::ranges::copy(left, m_joined.begin()).out);
    return m_joined;
}

bool Pairer::accepts(const SideRow& row, const Values& other, const StageFlow& flow) {
    return !m_pairing->condition || m_pairing->condition->evaluate(flow.scopeOf(joined(row, other))).isTrue();
}

void Pairer::emitPair(RowKind kind, const SideRow& row, Seq otherSeq, const Values& other, StageFlow& flow) {
    const std::array origins = row.side == 0 ? std::array{row.seq, otherSeq} : std::array{otherSeq, row.seq};
    if (givesOnlyLeft())
        flow.handOn(kind, row.side == 0 ? row.values : other, origins);
    else
        flow.handOn(kind, joined(row, other), origins);
}

void Pairer::emitAlone(RowKind kind, const SideRow& row, StageFlow& flow) {
    flow.handOn(kind, givesOnlyLeft() ? row.values : joined(row, Values(m_pairing->widths[1 - row.side])), row.seq);
}

void Pairer::giveUp(RowKind kind, const SideRow& row, Seq nearest, StageFlow& flow) {
    const bool isWanted = type() == JoinType::Anti && row.side == 0;
    if (!isWanted)
        flow.decide(row.seq, Outcome::Unmatched, nearest);
    if (isWanted || isOuter(row.side))
        emitAlone(kind, row, flow);
}

} // namespace tidemark
