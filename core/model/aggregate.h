#pragma once

#include "model/error.h"

#include <string>
#include <string_view>

namespace tidemark {

enum class AggregateKind { Count, Sum, Avg, Min, Max, Stddev, Percentile, First, Last, CountDistinct };

/// What a window must keep of a field, beyond the count, sum and extremes of its values.
enum class AggregateState { None, Summary, EveryValue, DistinctValues };

/// How the values of several windows make one value, where they can.
enum class Combination { None, Add, Least, Greatest };

/// All that is known of a kind of aggregate, except how to compute and export it.
struct AggregateTraits {
    AggregateKind kind;
    /// As a scenario spells it.
    std::string_view function;
    /// It skips values that are not numbers.
    bool isNumeric = true;
    /// With nothing to aggregate it is 0, where the others are null.
    bool counts = false;
    /// It goes by the order of arrival.
    bool isPositional = false;
    AggregateState state = AggregateState::None;
    Combination combination = Combination::None;
    /// What stands before its value on the timeline, if not the function as the user wrote it.
    std::string_view symbol;
};

const AggregateTraits& traitsOf(AggregateKind kind);

struct Aggregate {
    /// As the user wrote it; results go by this name.
    std::string name;
    AggregateKind kind = AggregateKind::Count;
    /// Empty for plain `count`, which counts events.
    std::string field;
    /// From 0 to 1, for `median` and `pNN`.
    double quantile = 0;

    const AggregateTraits& traits() const { return traitsOf(kind); }
    bool isNumeric() const { return traits().isNumeric; }
    bool operator==(const Aggregate&) const = default;
};

/// Reads `count`, `count(*)`, `sum(value)`, `p99.9(latency)` and the like.
Expected<Aggregate> parseAggregate(std::string_view text);

} // namespace tidemark
