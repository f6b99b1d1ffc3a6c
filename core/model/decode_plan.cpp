#include "model/decode_plan.h"

#include <algorithm>

namespace tidemark {
namespace {

ValueColumn columnOf(const Aggregate& aggregate) {
    return {aggregate.field, aggregate.isNumeric()};
}

} // namespace

ValueColumns::ValueColumns(const Policy& policy)
    : watermarkField(policy.time == TimeDomain::Event ? policy.watermark.explicitField : "") {
    for (const auto& aggregates : {policy.aggregates, conditionAggregates(policy)}) {
        for (const Aggregate& aggregate : aggregates) {
            if (!aggregate.field.empty() && indexOf(aggregate) == values.size())
                values.push_back(columnOf(aggregate));
        }
    }
}

std::size_t ValueColumns::indexOf(const Aggregate& aggregate) const {
    return static_cast<std::size_t>(std::ranges::find(values, columnOf(aggregate)) - values.begin());
}

std::vector<Aggregate> conditionAggregates(const Policy& policy) {
    std::vector<Aggregate> aggregates;
    if (policy.trigger.when) {
        for (const std::string& variable : policy.trigger.when->variables())
            aggregates.push_back(parseAggregate(variable).value());
    }
    return aggregates;
}

std::vector<PartitionName> initialPartitions(const std::vector<InputSettings>& inputs) {
    std::vector<PartitionName> partitions;
    InputId id = 0;
    for (const InputSettings& input : inputs) {
        if (input.fields.partitionField.empty()) {
            partitions.push_back({id, input.name});
        } else {
            for (const std::string& value : input.fields.partitions)
                partitions.push_back({id, input.name + "/" + value, value});
        }
        ++id;
    }
    return partitions;
}

DecodePlan::DecodePlan(const Scenario& scenario)
    : inputs(scenario.inputs), time(scenario.policy.time), groupBy(scenario.groupBy), filter(scenario.filter),
      columns(scenario.policy), payloadField(scenario.join.valueField), payloadCodec(scenario.join.codec),
      countsTombstones(scenario.policy.engine.type == EngineType::KafkaStreams),
      expectsPartitions(scenario.policy.engine.type == EngineType::Flink ||
                        scenario.policy.engine.type == EngineType::FlinkSql) {
    if (time == TimeDomain::Event && std::ranges::any_of(inputs, hasMadeUpClock)) {
        maxFutureSkew = scenario.policy.watermark.maxFutureSkew;
        clockSkipsFiltered = filter && (scenario.policy.watermark.skipsFiltered ||
                                        std::ranges::count(filter->variables(), kDelayField) > 0);
    }
}

bool hasMadeUpClock(const InputSettings& input) {
    const SourceSettings& source = input.source;
    const bool isStored =
        source.type != InputType::Generator && source.type != InputType::Recording && !source.isLive();
    return isStored && input.fields.arrivalField.empty();
}

bool decodesAlikeForJobs(const Scenario& first, const Scenario& second) {
    return std::ranges::equal(first.inputs, second.inputs, [](InputSettings one, const InputSettings& other) {
        const SourceSettings& source = one.source;
        if (source.mergesPartitions || source.usesNetwork() || source.type == InputType::Recording ||
            !one.fields.arrivalField.empty())
            one.source.job = other.source.job;
        return one == other;
    });
}

bool hasSeveralPartitions(const Scenario& scenario) {
    return scenario.inputs.size() > 1 || !scenario.inputs.front().fields.partitionField.empty();
}

} // namespace tidemark
