#include "engine/accumulators.h"

#include "model/decode_plan.h"

#include <cmath>

namespace tidemark {

Accumulators::Accumulators(const Policy& policy, bool trackMembers) : m_tracksMembers(trackMembers) {
    const ValueColumns columns(policy);
    m_columns = columns.values.size();
    m_needs.resize(m_columns);
    const auto bind = [&](const Aggregate& aggregate) {
        const bool hasField = !aggregate.field.empty();
        const std::size_t column = hasField ? columns.indexOf(aggregate) : 0;
        const AggregateTraits& traits = aggregate.traits();
        m_hasDetails |= traits.state != AggregateState::None;
        if (hasField) {
            m_needs[column].samples |= traits.state == AggregateState::EveryValue;
            m_needs[column].distinct |= traits.state == AggregateState::DistinctValues;
            m_keepsValues |= m_needs[column].samples || m_needs[column].distinct;
        }
        return Reading{aggregate.kind, hasField, traits.counts, column, aggregate.quantile};
    };
    std::ranges::transform(policy.aggregates, std::back_inserter(m_results), bind);
    std::ranges::transform(conditionAggregates(policy), std::back_inserter(m_conditionInputs), bind);
}

AccumulatorId Accumulators::create() {
    if (!m_free.empty()) {
        const AccumulatorId id = m_free.back();
        m_free.pop_back();
        return id;
    }
    m_heads.emplace_back();
    if (m_columns > 1)
        m_otherColumns.resize(m_heads.size() * (m_columns - 1));
    if (m_hasDetails)
        m_details.resize(m_heads.size() * m_columns);
    if (m_keepsValues)
        m_kept.resize(m_heads.size() * m_columns);
    if (m_tracksMembers)
        m_members.emplace_back();
    return static_cast<AccumulatorId>(m_heads.size() - 1);
}

void Accumulators::release(AccumulatorId id) {
    clear(id);
    m_free.push_back(id);
}

void Accumulators::clear(AccumulatorId id) {
    clearSummary(id);
    for (std::size_t column = 0; m_keepsValues && column < m_columns; ++column)
        m_kept[slot(id, column)] = {};
}

void Accumulators::clearSummary(AccumulatorId id) {
    m_heads[id].extent = {};
    if (m_follower != nullptr)
        m_follower->cleared(id);
    for (std::size_t column = 0; column < m_columns; ++column) {
        totalsOf(id, column) = {};
        if (m_hasDetails)
            m_details[slot(id, column)] = {};
    }
    if (m_tracksMembers)
        m_members[id] = std::vector<Seq>();
}

void Accumulators::add(AccumulatorId id, Seq seq, Timestamp time, std::span<const Cell> cells) {
    addValues(id, seq, time, cells);
    if (m_tracksMembers)
        m_members[id].push_back(seq);
}

void Accumulators::addValues(AccumulatorId id, Seq seq, Timestamp time, std::span<const Cell> cells) {
    m_heads[id].extent.include({1, time, time});
    if (m_follower != nullptr)
        m_follower->added(id);
    for (std::size_t column = 0; column < m_columns; ++column) {
        const Cell cell = cells[column];
        if (cell.isMissing())
            continue;
        totalsOf(id, column)
            .include(cell.isNumber() ? Totals{1, cell.number(), cell.number(), cell.number()} : Totals{1});
        if (m_hasDetails)
            addDetails(id, column, seq, cell);
    }
}

[[gnu::noinline]] void Accumulators::addKept(AccumulatorId id, std::span<const Cell> cells) {
    for (std::size_t column = 0; column < m_columns; ++column) {
        if (!cells[column].isMissing())
            keep(id, column, cells[column]);
    }
}

void Accumulators::keep(AccumulatorId id, std::size_t column, Cell cell) {
    if (m_needs[column].distinct)
        m_kept[slot(id, column)].distinct.insert(cell.bits());
    if (m_needs[column].samples && cell.isNumber())
        m_kept[slot(id, column)].samples.add(cell.number());
}

[[gnu::noinline]] void Accumulators::addDetails(AccumulatorId id, std::size_t column, Seq seq, Cell cell) {
    Details& details = m_details[slot(id, column)];
    if (details.lastSeq == 0) {
        details.firstSeq = seq;
        details.first = cell;
    }
    details.lastSeq = seq;
    details.last = cell;
    keep(id, column, cell);
    if (!cell.isNumber())
        return;
    // Welford's update: a sum of squares would cancel to nothing on large values with a small spread.
    const double deviation = cell.number() - details.mean;
    details.mean += deviation / static_cast<double>(totalsOf(id, column).count);
    details.squaredDeviations += deviation * (cell.number() - details.mean);
}

void Accumulators::mergeSummary(AccumulatorId into, AccumulatorId from) {
    if (m_follower != nullptr)
        m_follower->merged(into, from);
    m_heads[into].extent.include(m_heads[from].extent);
    for (std::size_t column = 0; column < m_columns; ++column) {
        if (m_hasDetails && totalsOf(from, column).count > 0)
            mergeDetails(into, from, column);
        totalsOf(into, column).include(totalsOf(from, column));
    }
}

void Accumulators::mergeMembers(AccumulatorId into, AccumulatorId from) {
    if (m_tracksMembers)
        m_members[into].insert(m_members[into].end(), m_members[from].begin(), m_members[from].end());
}

[[gnu::noinline]] void Accumulators::mergeDetails(AccumulatorId into, AccumulatorId from, std::size_t column) {
    Details& details = m_details[slot(into, column)];
    const Details& other = m_details[slot(from, column)];
    const auto ours = static_cast<double>(totalsOf(into, column).count);
    const auto theirs = static_cast<double>(totalsOf(from, column).count);
    const double difference = other.mean - details.mean;
    const double shift = difference * (theirs / (ours + theirs));
    details.mean += shift;
    details.squaredDeviations += other.squaredDeviations + ours * shift * difference;
    if (other.firstSeq < details.firstSeq) {
        details.firstSeq = other.firstSeq;
        details.first = other.first;
    }
    if (other.lastSeq > details.lastSeq) {
        details.lastSeq = other.lastSeq;
        details.last = other.last;
    }
}

[[gnu::noinline]] void Accumulators::mergeKept(AccumulatorId into, AccumulatorId from) {
    for (std::size_t column = 0; column < m_columns; ++column) {
        Kept& kept = m_kept[slot(into, column)];
        const Kept& other = m_kept[slot(from, column)];
        kept.samples.add(other.samples);
        kept.distinct.insert(other.distinct.begin(), other.distinct.end());
    }
}

Cell Accumulators::read(AccumulatorId id, const Reading& reading) {
    if (!reading.hasField)
        return Cell::ofNumber(static_cast<double>(count(id)));
    const std::size_t at = slot(id, reading.column);
    const Totals& totals = totalsOf(id, reading.column);
    const auto values = static_cast<double>(totals.count);
    if (totals.count == 0)
        return reading.counts ? Cell::ofNumber(0) : Cell();
    switch (reading.kind) {
    case AggregateKind::Count:
        return Cell::ofNumber(values);
    case AggregateKind::Sum:
        return Cell::ofNumber(totals.sum);
    case AggregateKind::Avg:
        return Cell::ofNumber(totals.sum / values);
    case AggregateKind::Min:
        return Cell::ofNumber(totals.min);
    case AggregateKind::Max:
        return Cell::ofNumber(totals.max);
    case AggregateKind::Stddev:
        return totals.count > 1 ? Cell::ofNumber(std::sqrt(m_details[at].squaredDeviations / (values - 1))) : Cell();
    case AggregateKind::Percentile:
        return Cell::ofNumber(m_kept[at].samples.percentile(reading.quantile));
    case AggregateKind::First:
        return m_details[at].first;
    case AggregateKind::Last:
        return m_details[at].last;
    case AggregateKind::CountDistinct:
        return Cell::ofNumber(static_cast<double>(m_kept[at].distinct.size()));
    }
    return {};
}

void Accumulators::report(AccumulatorId id, Firing& firing) {
    if (m_follower != nullptr)
        m_follower->reported(id);
    firing.count = m_heads[id].extent.count;
    firing.first = m_heads[id].extent.first;
    firing.last = m_heads[id].extent.last;
    firing.values.clear();
    for (const Reading& reading : m_results)
        firing.values.push_back(read(id, reading));
    if (m_tracksMembers) {
        firing.members = m_members[id];
        std::ranges::sort(firing.members);
    }
}

WindowValues Accumulators::valuesOf(AccumulatorId id) {
    WindowValues window{count(id)};
    for (const Reading& reading : m_results)
        window.values.push_back(read(id, reading));
    return window;
}

bool Accumulators::satisfies(AccumulatorId id, const Condition& condition) {
    m_conditionValues.clear();
    for (const Reading& reading : m_conditionInputs) {
        const Cell cell = read(id, reading);
        m_conditionValues.push_back(cell.isNumber() ? ConditionValue(cell.number()) : ConditionValue());
    }
    return condition.holds(m_conditionValues);
}

std::size_t Accumulators::keptValues() const {
    std::size_t kept = 0;
    for (const Kept& each : m_kept)
        kept += each.samples.footprint() + each.distinct.capacity();
    for (const std::vector<Seq>& members : m_members)
        kept += members.size();
    return kept;
}

std::vector<Seq> Accumulators::allMembers() const {
    std::vector<Seq> all;
    for (const std::vector<Seq>& members : m_members)
        all.insert(all.end(), members.begin(), members.end());
    return all;
}

} // namespace tidemark
