#pragma once

#include "model/names.h"
#include "model/scenario.h"

#include <optional>
#include <string>
#include <vector>

namespace tidemark {

struct ValueColumn {
    std::string field;
    /// For numeric aggregates: text is skipped with a warning. Otherwise text is interned and kept.
    bool numbersOnly = true;

    bool operator==(const ValueColumn&) const = default;
};

/// The cells of an event: a column per aggregated field, then the explicit watermark if there is one.
struct ValueColumns {
    std::vector<ValueColumn> values;
    std::string watermarkField;

    explicit ValueColumns(const Policy& policy);
    std::size_t count() const { return values.size() + (watermarkField.empty() ? 0 : 1); }
    /// The aggregate has a field, and belongs to the policy.
    std::size_t indexOf(const Aggregate& aggregate) const;
    bool operator==(const ValueColumns&) const = default;
};

/// The aggregates that `trigger.when` reads, in the order of its variables.
std::vector<Aggregate> conditionAggregates(const Policy& policy);

/// The partitions that count from the start: per input, itself or each of its `partitions`. They get ids 0, 1, 2 …
std::vector<PartitionName> initialPartitions(const std::vector<InputSettings>& inputs);

/// All that decoding depends on. While it stays equal, a policy edit can replay the decoded journal.
struct DecodePlan {
    std::vector<InputSettings> inputs;
    TimeDomain time;
    std::vector<std::string> groupBy;
    std::optional<Condition> filter;
    ValueColumns columns;
    /// A join's `value_field`: a record is rejected unless the codec can read it.
    std::string payloadField;
    Codec payloadCodec;
    /// A file with only a time field gets a clock from its event times, and that ignores times further ahead than this.
    /// It is zero if there is no such input.
    Duration maxFutureSkew{};
    /// That clock ignores filtered records.
    bool clockSkipsFiltered = false;
    /// A tombstone is an event like any other, if its time and key can be read.
    bool countsTombstones;
    /// The real engine keeps a watermark for each partition, so an input that names none may mislead.
    bool expectsPartitions;

    explicit DecodePlan(const Scenario& scenario);
    bool operator==(const DecodePlan&) const = default;
};

/// Whether it has several inputs, or one that is divided into partitions.
bool hasSeveralPartitions(const Scenario& scenario);

/// Whether two jobs give the same records the same arrivals. Only a table without arrivals of its own asks its script.
bool decodesAlikeForJobs(const Scenario& first, const Scenario& second);

/// The input has no arrival times, so its clock is made up from its event times or its order.
bool hasMadeUpClock(const InputSettings& input);

} // namespace tidemark
