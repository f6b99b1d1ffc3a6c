#include "view/window_labels.h"

#include "analysis/phrases.h"

namespace tidemark {

ShownAggregate::ShownAggregate(const Policy& policy, std::size_t chosen) {
    if (policy.aggregates.empty())
        return;
    m_index = chosen < policy.aggregates.size() ? chosen : 0;
    m_aggregate = policy.aggregates[*m_index];
}

Cell ShownAggregate::of(std::int64_t count, const std::vector<Cell>& values) const {
    return m_index ? values[*m_index] : Cell::ofNumber(static_cast<double>(count));
}

Cell ShownAggregate::of(const RunView& view, FiringId firing) const {
    return m_index ? view.log().value(firing, *m_index) : of(view.log().firings()[firing].count, {});
}

std::pair<std::int64_t, Cell> ShownAggregate::resultOf(const RunView& view, FiringId firing) const {
    if (!view.log().hasTotals())
        return {view.log().firings()[firing].count, of(view, firing)};
    const WindowValues total = view.log().result(firing);
    return {total.count, of(total.count, total.values)};
}

std::string ShownAggregate::label(const RunView& view, Cell value) const {
    const std::string_view symbol = m_aggregate.traits().symbol;
    const std::string function =
        symbol.empty() ? m_aggregate.name.substr(0, m_aggregate.name.find('(')) : std::string(symbol);
    return function + " " + abridged(view.valueText(value), 40);
}

ShownAggregate ShownAggregate::totalled() const {
    return m_aggregate.traits().combination != Combination::None ? *this : ShownAggregate();
}

Cell ShownAggregate::combine(Cell total, Cell value) const {
    if (total.isMissing() || value.isMissing())
        return total.isMissing() ? value : total;
    if (m_aggregate.traits().combination == Combination::Least)
        return value.number() < total.number() ? value : total;
    if (m_aggregate.traits().combination == Combination::Greatest)
        return value.number() > total.number() ? value : total;
    return Cell::ofNumber(total.number() + value.number());
}

} // namespace tidemark
