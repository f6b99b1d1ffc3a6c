#include "engine/stages/plain_stages.h"

namespace tidemark {

void FilterStage::take(const StageRow& row, StageFlow& flow) {
    const bool isMet = m_plan->condition.evaluate(flow.scopeOf(row.values)).isTrue();
    RowKind kind = row.kind;
    if (m_plan->pairsUpdates && kind == RowKind::UpdateAfter) {
        if (const std::optional<HeldRow> before = std::exchange(m_before, std::nullopt))
            flow.handOn(isMet ? RowKind::UpdateBefore : RowKind::Delete, before->values, before->seq);
        else
            kind = RowKind::Insert;
    }
    if (isMet && m_plan->pairsUpdates && kind == RowKind::UpdateBefore)
        m_before = {row.seq, row.values};
    else if (isMet)
        flow.handOn(kind, row.values, row.seq);
    else
        flow.decide(row.seq, Outcome::Filtered);
}

std::vector<Values> UnnestStage::elementsOf(const Value& collection) const {
    std::vector<Values> elements;
    if (collection.isNull())
        return elements;
    const DataType& type = m_plan->collection.type;
    const Values& parts = collection.list();
    const bool holdsRows = type.parts.front().kind == TypeKind::Row;
    for (std::size_t index = 0; index < parts.size(); index += type.kind == TypeKind::Array ? 1 : 2) {
        const Value& part = parts[index];
        const auto times = static_cast<std::size_t>(type.kind == TypeKind::Multiset ? parts[index + 1].integer() : 1);
        if (type.kind == TypeKind::Map)
            elements.push_back({part, parts[index + 1]});
        else if (!holdsRows || !part.isNull())
            elements.insert(elements.end(), times, holdsRows ? part.list() : Values{part});
    }
    return elements;
}

void UnnestStage::take(const StageRow& row, StageFlow& flow) const {
    std::vector<Values> elements = elementsOf(m_plan->collection.evaluate(flow.scopeOf(row.values)));
    for (std::size_t index = 0; m_plan->numbersElements && index < elements.size(); ++index)
        elements[index].push_back(Value::ofWhole(index + 1));
    if (elements.empty() && m_plan->keepsEmpty)
        elements.emplace_back(m_plan->width);
    if (elements.empty())
        flow.decide(row.seq, Outcome::Filtered);
    for (Values& element : elements) {
        element.insert(element.begin(), row.values.begin(), row.values.end());
        flow.handOn(row.kind, element, row.seq);
    }
}

} // namespace tidemark
