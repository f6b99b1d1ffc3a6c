#include "engine/rules.h"

namespace tidemark {

Rules::Rules(const Policy& policy, const std::vector<InputSettings>& inputs)
    : retracts(policy.trigger.accumulation == Accumulation::Retracting),
      m_isExplicit(!policy.watermark.explicitField.empty()), m_maxFutureSkew(policy.watermark.maxFutureSkew),
      m_interval(policy.watermark.interval), m_isRepartitioned(policy.engine.repartition > 0),
      m_hearsFiltered(inputs.size(), !policy.watermark.skipsFiltered) {
    const bool updates = policy.engine.outputMode == OutputMode::Update;
    switch (policy.engine.type) {
    case EngineType::Tidemark:
        break;
    case EngineType::FlinkSql:
        m_lead = kMillisecond;
        [[fallthrough]];
    case EngineType::Flink:
        progress = ProgressRule::Subtasks;
        refusesBetweenWindows = policy.time == TimeDomain::Event;
        flushesCountingWindows = false;
        break;
    case EngineType::Spark:
        progress = ProgressRule::Batches;
        m_interval = policy.engine.batchInterval;
        m_hearsFiltered = policy.engine.filterReadsTime;
        m_hearsFiltered.resize(inputs.size());
        judgesSessionsUnmerged = true;
        emission = updates ? EmissionRule::EachBatch : EmissionRule::AtEnd;
        break;
    case EngineType::KafkaStreams:
        progress = ProgressRule::Tasks;
        m_hearsFiltered.assign(inputs.size(), false);
        sessionLeeway = Duration(1);
        emission = updates ? EmissionRule::EachEvent : EmissionRule::AtEnd;
        retracts = updatesInstantSessions = updates && policy.window.traits().merges;
        break;
    }
    m_lag = policy.watermark.maxOutOfOrderness - m_lead;
    if (policy.time == TimeDomain::Event)
        m_lateness = policy.allowedLateness;
    else
        progress = ProgressRule::Clock;
    for (const InputSettings& input : inputs)
        m_inputNames.push_back(input.name);
}

std::optional<Timestamp> Rules::batchTaking(Timestamp arrival) const {
    if (progress != ProgressRule::Batches)
        return std::nullopt;
    return plus(minus(arrival, Duration(floorMod(toMicros(arrival), m_interval.count()))), m_interval);
}

TimeSpan Rules::arrivalsBehind(const WatermarkStep& step) const {
    const Timestamp end = progress == ProgressRule::Batches ? minus(step.at, m_interval) : step.at;
    return {minus(end, m_interval), end};
}

std::string Rules::partitionLabel(PartitionId id, const Names& names) const {
    if (progress == ProgressRule::Batches)
        return m_inputNames[id];
    return progress == ProgressRule::Tasks && m_isRepartitioned ? std::to_string(id) : names.partition(id).label;
}

} // namespace tidemark
