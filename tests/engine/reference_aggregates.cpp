#include "engine/reference_aggregates.h"

#include "model/decode_plan.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace tidemark::reference {
namespace {

/// Of at least one number. Not finite where there is no result.
double numericAggregate(const Aggregate& aggregate, std::vector<double> numbers) {
    std::sort(numbers.begin(), numbers.end());
    const auto size = static_cast<double>(numbers.size());
    const double sum = std::accumulate(numbers.begin(), numbers.end(), 0.0);
    switch (aggregate.kind) {
    case AggregateKind::Sum:
        return sum;
    case AggregateKind::Avg:
        return sum / size;
    case AggregateKind::Min:
        return numbers.front();
    case AggregateKind::Max:
        return numbers.back();
    case AggregateKind::Stddev: {
        double squares = 0;
        for (const double number : numbers)
            squares += std::pow(number - sum / size, 2);
        return std::sqrt(squares / (size - 1));
    }
    default:
        const double rank = aggregate.quantile * (size - 1);
        return std::lerp(numbers[static_cast<std::size_t>(rank)], numbers[static_cast<std::size_t>(std::ceil(rank))],
                         rank - std::floor(rank));
    }
}

} // namespace

Cell aggregateOf(const Aggregate& aggregate, const Policy& policy, const std::vector<Member>& members) {
    if (aggregate.field.empty())
        return Cell::ofNumber(static_cast<double>(members.size()));

    const std::size_t column = ValueColumns(policy).indexOf(aggregate);
    std::vector<Cell> present;
    std::vector<double> numbers;
    std::set<std::uint64_t> distinct;
    for (const Member& member : members) {
        const Cell cell = member.cells[column];
        if (cell.isMissing())
            continue;
        present.push_back(cell);
        distinct.insert(cell.bits());
        if (cell.isNumber())
            numbers.push_back(cell.number());
    }
    switch (aggregate.kind) {
    case AggregateKind::Count:
        return Cell::ofNumber(static_cast<double>(present.size()));
    case AggregateKind::CountDistinct:
        return Cell::ofNumber(static_cast<double>(distinct.size()));
    case AggregateKind::First:
        return present.empty() ? Cell() : present.front();
    case AggregateKind::Last:
        return present.empty() ? Cell() : present.back();
    default:
        return numbers.empty() ? Cell() : Cell::ofNumber(numericAggregate(aggregate, numbers));
    }
}

bool conditionHolds(const Policy& policy, const std::vector<Member>& members) {
    std::vector<ConditionValue> values;
    for (const Aggregate& aggregate : conditionAggregates(policy)) {
        const Cell cell = aggregateOf(aggregate, policy, members);
        values.push_back(cell.isNumber() ? ConditionValue(cell.number()) : ConditionValue());
    }
    return policy.trigger.when && policy.trigger.when->holds(values);
}

} // namespace tidemark::reference
