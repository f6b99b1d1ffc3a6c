#include "engine/accumulators.h"

#include "model/decode_plan.h"

#include <cmath>

namespace tidemark {
namespace {

/// Interpolates between the two nearest ranks. Reorders the samples.
double percentile(std::vector<double>& samples, double quantile) {
    const double rank = quantile * static_cast<double>(samples.size() - 1);
    const auto lower = samples.begin() + static_cast<std::ptrdiff_t>(rank);
    std::nth_element(samples.begin(), lower, samples.end());
    const double fraction = rank - std::floor(rank);
    return fraction == 0 ? *lower : std::lerp(*lower, *std::min_element(lower + 1, samples.end()), fraction);
}

} // namespace

Accumulators::Accumulators(const Policy& policy, bool trackMembers) : m_tracksMembers(trackMembers) {
    const ValueColumns columns(policy);
    m_columns = columns.values.size();
    m_needs.resize(m_columns);
    const auto bind = [&](const Aggregate& aggregate) {
        const bool hasField = !aggregate.field.empty();
        const std::size_t column = hasField ? columns.indexOf(aggregate) : 0;
        m_hasDetails |= aggregate.kind >= AggregateKind::Stddev;
        if (hasField) {
            m_needs[column].samples |= aggregate.kind == AggregateKind::Percentile;
            m_needs[column].distinct |= aggregate.kind == AggregateKind::CountDistinct;
        }
        return Reading{aggregate.kind, hasField, column, aggregate.quantile};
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
    m_extents.emplace_back();
    m_totals.resize(m_totals.size() + m_columns);
    if (m_hasDetails)
        m_details.resize(m_totals.size());
    if (m_tracksMembers)
        m_members.emplace_back();
    return static_cast<AccumulatorId>(m_extents.size() - 1);
}

void Accumulators::release(AccumulatorId id) {
    clear(id);
    m_free.push_back(id);
}

void Accumulators::clear(AccumulatorId id) {
    m_extents[id] = {};
    for (std::size_t column = 0; column < m_columns; ++column) {
        m_totals[slot(id, column)] = {};
        if (m_hasDetails)
            m_details[slot(id, column)] = {};
    }
    if (m_tracksMembers)
        m_members[id] = std::vector<Seq>();
}

void Accumulators::add(AccumulatorId id, Seq seq, Timestamp time, std::span<const Cell> cells) {
    m_extents[id].include({1, time, time});
    for (std::size_t column = 0; column < m_columns; ++column) {
        const Cell cell = cells[column];
        if (cell.isMissing())
            continue;
        m_totals[slot(id, column)].include(cell.isNumber() ? Totals{1, cell.number(), cell.number(), cell.number()}
                                                           : Totals{1});
        if (m_hasDetails)
            addDetails(id, column, seq, cell);
    }
    if (m_tracksMembers)
        m_members[id].push_back(seq);
}

[[gnu::noinline]] void Accumulators::addDetails(AccumulatorId id, std::size_t column, Seq seq, Cell cell) {
    Details& details = m_details[slot(id, column)];
    if (details.lastSeq == 0) {
        details.firstSeq = seq;
        details.first = cell;
    }
    details.lastSeq = seq;
    details.last = cell;
    if (m_needs[column].distinct)
        details.distinct.insert(cell.bits());
    if (!cell.isNumber())
        return;
    // Welford's update: a sum of squares would cancel to nothing on large values with a small spread.
    const double deviation = cell.number() - details.mean;
    details.mean += deviation / static_cast<double>(m_totals[slot(id, column)].count);
    details.squaredDeviations += deviation * (cell.number() - details.mean);
    if (m_needs[column].samples)
        details.samples.push_back(cell.number());
}

void Accumulators::merge(AccumulatorId into, AccumulatorId from) {
    m_extents[into].include(m_extents[from]);
    for (std::size_t column = 0; column < m_columns; ++column) {
        Totals& totals = m_totals[slot(into, column)];
        const Totals& other = m_totals[slot(from, column)];
        if (m_hasDetails && other.count > 0)
            mergeDetails(slot(into, column), slot(from, column));
        totals.include(other);
    }
    if (m_tracksMembers)
        m_members[into].insert(m_members[into].end(), m_members[from].begin(), m_members[from].end());
}

void Accumulators::combine(AccumulatorId into, std::span<const AccumulatorId> parts) {
    clear(into);
    if (m_hasDetails || m_tracksMembers) {
        for (const AccumulatorId part : parts)
            merge(into, part);
        return;
    }
    // The parts lie all over memory, and short loops let the processor fetch many at once.
    Extent extent;
    for (const AccumulatorId part : parts)
        extent.include(m_extents[part]);
    m_extents[into] = extent;
    for (std::size_t column = 0; column < m_columns; ++column) {
        Totals totals;
        for (const AccumulatorId part : parts)
            totals.include(m_totals[slot(part, column)]);
        m_totals[slot(into, column)] = totals;
    }
}

void Accumulators::mergeDetails(std::size_t into, std::size_t from) {
    Details& details = m_details[into];
    const Details& other = m_details[from];
    const auto ours = static_cast<double>(m_totals[into].count);
    const auto theirs = static_cast<double>(m_totals[from].count);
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
    details.samples.insert(details.samples.end(), other.samples.begin(), other.samples.end());
    details.distinct.insert(other.distinct.begin(), other.distinct.end());
}

Cell Accumulators::read(AccumulatorId id, const Reading& reading) {
    if (!reading.hasField)
        return Cell::ofNumber(static_cast<double>(count(id)));
    const std::size_t at = slot(id, reading.column);
    const Totals& totals = m_totals[at];
    const auto values = static_cast<double>(totals.count);
    if (totals.count == 0) {
        const bool counts = reading.kind == AggregateKind::Count || reading.kind == AggregateKind::CountDistinct;
        return counts ? Cell::ofNumber(0) : Cell();
    }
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
        return Cell::ofNumber(percentile(m_details[at].samples, reading.quantile));
    case AggregateKind::First:
        return m_details[at].first;
    case AggregateKind::Last:
        return m_details[at].last;
    case AggregateKind::CountDistinct:
        return Cell::ofNumber(static_cast<double>(m_details[at].distinct.size()));
    }
    return {};
}

void Accumulators::report(AccumulatorId id, Firing& firing) {
    firing.count = m_extents[id].count;
    firing.first = m_extents[id].first;
    firing.last = m_extents[id].last;
    firing.values.clear();
    for (const Reading& reading : m_results)
        firing.values.push_back(read(id, reading));
    if (m_tracksMembers) {
        firing.members = m_members[id];
        std::ranges::sort(firing.members);
    }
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
    for (const Details& details : m_details)
        kept += details.samples.size() + details.distinct.size();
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
