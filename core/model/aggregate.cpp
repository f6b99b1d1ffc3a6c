#include "model/aggregate.h"

#include "model/invariant.h"
#include "model/text.h"

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

constexpr std::array<AggregateTraits, 10> kAggregates{{
    {.kind = AggregateKind::Count,
     .function = "count",
     .isNumeric = false,
     .counts = true,
     .combination = Combination::Add,
     .symbol = "n"},
    {.kind = AggregateKind::Sum, .function = "sum", .combination = Combination::Add, .symbol = "Σ"},
    {.kind = AggregateKind::Avg, .function = "avg"},
    {.kind = AggregateKind::Min, .function = "min", .combination = Combination::Least},
    {.kind = AggregateKind::Max, .function = "max", .combination = Combination::Greatest},
    {.kind = AggregateKind::Stddev, .function = "stddev", .state = AggregateState::Summary},
    {.kind = AggregateKind::Percentile, .function = "median", .state = AggregateState::EveryValue},
    {.kind = AggregateKind::First,
     .function = "first",
     .isNumeric = false,
     .isPositional = true,
     .state = AggregateState::Summary},
    {.kind = AggregateKind::Last,
     .function = "last",
     .isNumeric = false,
     .isPositional = true,
     .state = AggregateState::Summary},
    {.kind = AggregateKind::CountDistinct,
     .function = "count_distinct",
     .isNumeric = false,
     .counts = true,
     .state = AggregateState::DistinctValues,
     .symbol = "distinct"},
}};

} // namespace

const AggregateTraits& traitsOf(AggregateKind kind) {
    const auto* traits = std::ranges::find(kAggregates, kind, &AggregateTraits::kind);
    ensure(traits != kAggregates.end(), "every kind of aggregate has its traits");
    return *traits;
}

Expected<Aggregate> parseAggregate(std::string_view text) {
    text = trimmed(text);
    Aggregate aggregate{.name = std::string(text)};
    const std::size_t open = text.find('(');
    const std::string function = lowerCase(trimmed(text.substr(0, open)));
    if (open != std::string_view::npos) {
        if (!text.ends_with(')'))
            return failure("\"{}\" lacks its closing bracket: write it like sum(value)", text);
        std::string_view field = trimmed(text.substr(open + 1, text.size() - open - 2));
        if (field.size() > 2 && (field.front() == '"' || field.front() == '`') && field.back() == field.front())
            field = field.substr(1, field.size() - 2);
        aggregate.field = field == "*" ? "" : field;
    }

    const auto* known = std::ranges::find(kAggregates, function, &AggregateTraits::function);
    const auto percent = function.starts_with('p') ? parseNumber(function.substr(1)) : std::nullopt;
    if (known != kAggregates.end()) {
        aggregate.kind = known->kind;
        aggregate.quantile = function == "median" ? 0.5 : 0;
    } else if (percent && *percent >= 0 && *percent <= 100) {
        aggregate.kind = AggregateKind::Percentile;
        aggregate.quantile = *percent / 100;
    } else {
        return failure("\"{}\" is not an aggregate: use count, or sum, avg, min, max, stddev, median, p0 to p100, "
                       "first, last or count_distinct of a field",
                       text);
    }
    if (aggregate.field.empty() && aggregate.kind != AggregateKind::Count)
        return failure("\"{}\" needs a field: write it like {}(value)", text, function);
    return aggregate;
}

} // namespace tidemark
