#pragma once

#include "engine/stages/stage_state.h"

namespace tidemark {

/// A row of one side of a join.
struct SideRow {
    std::size_t side = 0;
    Seq seq = 0;
    const Values& values;
};

/// What all joins do alike: it tells whether two rows are partners, and builds the rows that go on.
class Pairer {
public:
    explicit Pairer(const Pairing& pairing) : m_pairing(&pairing) {}

    JoinType type() const { return m_pairing->type; }
    bool givesOnlyLeft() const { return type() == JoinType::Semi || type() == JoinType::Anti; }
    /// A row of this side goes on even without a partner, with NULLs for it.
    bool isOuter(std::size_t side) const {
        return type() == JoinType::Full || type() == (side == 0 ? JoinType::Left : JoinType::Right);
    }

    Values keyOf(const StageRow& row) const { return pick(row.values, m_pairing->keys[row.side]); }
    const ColumnList& keyColumnsOf(const StageRow& row) const { return m_pairing->keys[row.side]; }
    /// False if the key holds a NULL that equals nothing.
    bool canMatch(std::span<const Value> key) const;
    /// For rows of the same key.
    bool accepts(const SideRow& row, const Values& other, const StageFlow& flow);

    void emitPair(RowKind kind, const SideRow& row, Seq otherSeq, const Values& other, StageFlow& flow);
    void emitAlone(RowKind kind, const SideRow& row, StageFlow& flow);
    /// The row has had its last chance to find a partner.
    void giveUp(RowKind kind, const SideRow& row, Seq nearest, StageFlow& flow);

private:
    const Values& joined(const SideRow& row, const Values& other);

    const Pairing* m_pairing;
    Values m_joined;
};

} // namespace tidemark
