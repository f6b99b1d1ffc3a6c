#include "engine/stages/sink_stage.h"

#include <fmt/format.h>

namespace tidemark {

void SinkStage::take(const StageRow& row, StageFlow& flow) {
    if (!checkNulls(row.values))
        flow.decide(row.seq, Outcome::Filtered);
    else if (m_plan->materializes)
        materialize(row, flow);
    else
        flow.write(row.kind, row.values, row.seq);
}

bool SinkStage::checkNulls(const Values& row) const {
    for (std::size_t index = 0; m_plan->table && index < row.size(); ++index) {
        const Column& column = (*m_columns)[index];
        if (!row[index].isNull() || column.type.isNullable)
            continue;
        if (m_plan->dropsNulls)
            return false;
        throw JobFailure{fmt::format("The row has NULL for {}, which is NOT NULL or a part of the primary key in {}. "
                                     "Filter such rows out, or give them a value with COALESCE.",
                                     column.name, *m_plan->table)};
    }
    if (m_plan->time)
        eventTimeOf(row[*m_plan->time]);
    return true;
}

void SinkStage::materialize(const StageRow& row, StageFlow& flow) {
    const Values key = pick(row.values, m_plan->primaryKey);
    const bool hasUpsertKey = !m_plan->upsertKey.empty();
    Values identity = hasUpsertKey ? pick(row.values, m_plan->upsertKey) : row.values;
    identity.insert(identity.end(), key.begin(), key.end());
    if (adds(row.kind)) {
        std::map<Seq, Values>& rows = m_rows[key];
        flow.write(rows.empty() ? RowKind::Insert : RowKind::UpdateAfter, row.values, row.seq);
        const Seq replaced = hasUpsertKey ? m_finder.find(identity) : 0;
        rows[replaced == 0 ? row.seq : replaced] = row.values;
        if (replaced == 0) {
            m_finder.add(identity, row.seq);
            ++m_held;
        }
        return;
    }
    const Seq retracted = m_finder.remove(identity);
    if (retracted == 0) {
        flow.decide(row.seq, Outcome::Unmatched);
        return;
    }
    std::map<Seq, Values>& rows = m_rows[key];
    rows.erase(retracted);
    --m_held;
    if (rows.empty()) {
        m_rows.erase(key);
        flow.write(RowKind::Delete, row.values, row.seq);
    } else if (rows.rbegin()->first < retracted) {
        flow.write(RowKind::UpdateAfter, rows.rbegin()->second, row.seq);
    } else {
        flow.decide(row.seq, Outcome::Outranked, rows.rbegin()->first);
    }
}

} // namespace tidemark
