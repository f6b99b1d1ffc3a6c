#pragma once

#include "model/error.h"

#include <string>
#include <string_view>

namespace tidemark {

enum class AggregateKind { Count, Sum, Avg, Min, Max, Stddev, Percentile, First, Last, CountDistinct };

struct Aggregate {
    /// As the user wrote it; results go by this name.
    std::string name;
    AggregateKind kind = AggregateKind::Count;
    /// Empty for plain `count`, which counts events.
    std::string field;
    /// From 0 to 1, for `median` and `pNN`.
    double quantile = 0;

    /// It skips values that are not numbers.
    bool isNumeric() const { return kind >= AggregateKind::Sum && kind <= AggregateKind::Percentile; }
    bool operator==(const Aggregate&) const = default;
};

/// Reads `count`, `count(*)`, `sum(value)`, `p99.9(latency)` and the like.
Expected<Aggregate> parseAggregate(std::string_view text);

} // namespace tidemark
