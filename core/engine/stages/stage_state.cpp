#include "engine/stages/stage_state.h"

#include "language/local_time.h"

namespace tidemark {

std::optional<KeyTimers::Timer> KeyTimers::takeDue(const StageFlow& flow) {
    if (m_timers.empty() || next() > flow.watermark())
        return std::nullopt;
    return std::move(m_timers.extract(m_timers.begin()).value());
}

Millis firingTimeOf(Millis windowEnd, bool followsZone, const StageFlow& flow) {
    return followsZone ? timerInstantOf(windowEnd - 1, flow.zone()) : windowEnd - 1;
}

std::strong_ordering RowOrder::compare(const Values& first, const Values& second) const {
    for (const OrderKey& key : keys) {
        const Value& one = first[key.column];
        const Value& other = second[key.column];
        const bool isReversed = one.isNull() || other.isNull() ? key.nullsComeLast : key.isDescending;
        if (const std::strong_ordering order = isReversed ? other <=> one : one <=> other; order != 0)
            return order;
    }
    return std::strong_ordering::equal;
}

Seq RowFinder::find(const Values& values) const {
    const auto entry = m_rows.find(values);
    return entry == m_rows.end() ? 0 : entry->second.front();
}

Seq RowFinder::remove(const Values& values) {
    const auto entry = m_rows.find(values);
    if (entry == m_rows.end())
        return 0;
    const Seq oldest = entry->second.front();
    entry->second.erase(entry->second.begin());
    if (entry->second.empty())
        m_rows.erase(entry);
    return oldest;
}

std::int64_t Tallies::apply(const std::vector<AggregateCall>& calls, RowKind kind, const Values& row) {
    const std::int64_t keptBefore = keptValues();
    m_tallies.resize(calls.size());
    m_rows += adds(kind) ? 1 : -1;
    for (std::size_t index = 0; index < calls.size(); ++index) {
        if (adds(kind))
            m_tallies[index].add(calls[index], row);
        else
            m_tallies[index].retract(calls[index], row);
    }
    return keptValues() - keptBefore;
}

void Tallies::appendResults(const std::vector<AggregateCall>& calls, Values& row) const {
    row.reserve(row.size() + calls.size());
    for (std::size_t index = 0; index < calls.size(); ++index)
        row.push_back(m_tallies[index].result(calls[index]));
}

std::int64_t Tallies::keptValues() const {
    std::size_t kept = 0;
    for (const AggregateTally& tally : m_tallies)
        kept += tally.keptValues();
    return static_cast<std::int64_t>(kept);
}

Values withRank(const Values& row, std::int64_t rank) {
    Values ranked;
    ranked.reserve(row.size() + 1);
    ranked.assign(row.begin(), row.end());
    ranked.push_back(Value::ofWhole(rank));
    return ranked;
}

} // namespace tidemark
