#include "model/aggregate.h"

#include "model/text.h"

#include <algorithm>
#include <array>

namespace tidemark {
namespace {

constexpr std::array<std::pair<std::string_view, AggregateKind>, 10> kFunctions{{
    {"count", AggregateKind::Count},
    {"sum", AggregateKind::Sum},
    {"avg", AggregateKind::Avg},
    {"min", AggregateKind::Min},
    {"max", AggregateKind::Max},
    {"stddev", AggregateKind::Stddev},
    {"median", AggregateKind::Percentile},
    {"first", AggregateKind::First},
    {"last", AggregateKind::Last},
    {"count_distinct", AggregateKind::CountDistinct},
}};

} // namespace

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

    const auto* known = std::ranges::find_if(kFunctions, [&](const auto& entry) { return entry.first == function; });
    const auto percent = function.starts_with('p') ? parseNumber(function.substr(1)) : std::nullopt;
    if (known != kFunctions.end()) {
        aggregate.kind = known->second;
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
