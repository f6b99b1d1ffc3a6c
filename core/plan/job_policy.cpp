#include "plan/planner.h"

#include <algorithm>

namespace tidemark {

Policy policyOfJob(std::shared_ptr<const JobPlan> job, const std::vector<InputSettings>& inputs) {
    Policy policy{.time = TimeDomain::Event, .onEnd = OnEnd::Wait};
    policy.engine.type = EngineType::FlinkSql;
    policy.watermark.interval = job->watermarkInterval;
    for (const InputSettings& input : inputs) {
        const auto table = std::ranges::find(job->tables, input.name, &TablePlan::name);
        const TableReading reading = table == job->tables.end() ? TableReading() : table->reading;
        policy.engine.tables.push_back(reading);
        policy.engine.parallelism = std::max<std::int64_t>(policy.engine.parallelism, reading.parallelism);
        policy.watermark.idleTimeout = std::max(policy.watermark.idleTimeout, reading.idleTimeout);
    }
    policy.job = std::move(job);
    return policy;
}

} // namespace tidemark
