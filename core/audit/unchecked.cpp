#include "audit/unchecked.h"

#include "audit/column_kinds.h"

namespace tidemark {
namespace {

/// It is `window_time`, and in every row 1 ms before the end that was compared.
bool followsEnd(const JobOutput::Column& column, const JobOutput::Column* end) {
    if (end == nullptr || !isWindowTime(column))
        return false;
    const auto times = timesIn(column, kPlusInfinity);
    const auto ends = timesIn(*end, kPlusInfinity);
    return times && ends &&
           std::ranges::equal(*times, *ends, {}, [](Timestamp time) { return plus(time, kMillisecond); });
}

} // namespace

Unchecked findUnchecked(const RunCopy& run, const Lineup& lineup, const ColumnMapping& mapping) {
    const JobOutput& output = lineup.output();
    Unchecked unchecked;
    for (const JobOutput::Column& column : output.columns) {
        if (std::ranges::count(mapping, column.name, &ColumnMapping::value_type::second) > 0 ||
            std::ranges::count(lineup.measures(), &column, &Measure::column) > 0 || marksRetractions(column) ||
            followsEnd(column, columnOf(output, mapping, "end")))
            continue;
        unchecked.columns.push_back(column.name);
        if (holdsAmounts(output, column, run))
            unchecked.amounts.push_back(column.name);
    }
    for (const Aggregate& aggregate : run.policy().aggregates) {
        if (!output.isEmpty() && columnOf(output, mapping, aggregate.name) == nullptr)
            unchecked.aggregates.push_back(aggregate.name);
    }
    return unchecked;
}

} // namespace tidemark
