#include "history/job_log.h"

namespace tidemark {
namespace {

struct TimeColumns {
    using Columns = std::optional<std::array<std::size_t, 2>>;

    static Columns both(std::size_t column) { return std::array{column, column}; }
    Columns operator()(const WindowPlan& plan) const { return both(plan.time); }
    Columns operator()(const OverPlan& plan) const { return both(plan.time); }
    Columns operator()(const SortPlan& plan) const { return both(plan.order.front().column); }
    Columns operator()(const DedupPlan& plan) const { return plan.time ? both(*plan.time) : std::nullopt; }
    Columns operator()(const WindowRankPlan& plan) const { return both(plan.windowEnd); }
    Columns operator()(const WindowJoinPlan& plan) const { return plan.windowEnds; }
    Columns operator()(const IntervalJoinPlan& plan) const { return plan.times; }
    Columns operator()(const TemporalJoinPlan& plan) const { return plan.times; }
    Columns operator()(const auto& /*plan*/) const { return std::nullopt; }
};

Millis millisOf(const Value& time) {
    return time.shape() == Value::Shape::Whole ? std::clamp(time.millis(), -kFurthestTime, kFurthestTime) : kNever;
}

} // namespace

JobLog::JobLog(std::shared_ptr<const JobPlan> plan, Seq recordsBefore)
    : m_plan(std::move(plan)), m_written(m_plan->stages.size()), m_record(recordsBefore) {
    for (const StagePlan& stage : m_plan->stages) {
        m_stages.emplace_back(std::holds_alternative<TemporalJoinPlan>(stage.detail) ||
                              std::holds_alternative<LookupJoinPlan>(stage.detail));
        m_timeColumns.push_back(stage.followsClock ? std::nullopt : std::visit(TimeColumns(), stage.detail));
    }
}

const SharedLog<Level>& JobLog::watermarksOf(PartitionId partition) const {
    static const SharedLog<Level> kNone;
    return partition < m_partitions.size() ? m_partitions[partition] : kNone;
}

void JobLog::noteSizes(const Engine& engine) {
    for (StageId stage = 0; stage < m_stages.size(); ++stage)
        m_stages[stage].sizes.push({{engine.seq(), engine.clock()}, engine.stages().countsOf(stage).held});
}

void JobLog::forgetBefore(Position position) {
    // Only a whole run can be repeated in part.
    m_order.forgetBefore(m_order.endIndex());
    m_signals.forgetBefore(m_signals.endIndex());
    for (std::vector<StageLog>* logs : {&m_stages, &m_written}) {
        for (StageLog& log : *logs)
            log.forgetBefore(position);
    }
    for (SharedLog<Level>& steps : m_partitions)
        steps.forgetBefore(steps.partitionPoint([&](const Level& step) { return step.when <= position; }) - 1);
}

Millis JobLog::timeOf(StageId stage, const StageRow& row, Millis at) const {
    if (const auto& columns = m_timeColumns[stage])
        return millisOf(row.values[(*columns)[row.side]]);
    const auto* source = std::get_if<SourcePlan>(&m_plan->stages[stage].detail);
    const Expression* time = source != nullptr ? source->eventTime() : nullptr;
    try {
        std::uint64_t dice = 1;
        return time != nullptr ? millisOf(time->evaluate({row.values, m_plan->zone, at, kNoWatermark, &dice})) : kNever;
    } catch (const JobFailure&) { // the engine is about to meet it too
        return kNever;
    }
}

void JobLog::arrived(StageId stage, const StageRow& row, std::span<const Seq> origins, Millis at) {
    const std::vector<Edge>& inputs = m_plan->stages[stage].inputs;
    if (inputs.empty() && !origins.empty())
        m_record = origins.front();
    LoggedRow logged{positionAt(at),
                     inputs.empty() && !origins.empty() ? m_record : 0,
                     timeOf(stage, row, at),
                     nullptr,
                     static_cast<std::uint16_t>(row.side),
                     static_cast<std::uint16_t>(row.lane),
                     row.kind};
    m_order.push(static_cast<std::uint8_t>(stage));
    if (!inputs.empty()) {
        StageLog& before = m_stages[inputs[row.side].from];
        for (const Seq origin : origins)
            before.decide(origin, Outcome::Passed, 0, logged.when);
        if (!origins.empty() && before.has(origins.front())) {
            logged.record = before.row(origins.front()).record;
            logged.time = logged.time == kNever ? before.row(origins.front()).time : logged.time;
        }
    }
    m_stages[stage].add(logged, origins, row.values);
}

void JobLog::signalled(StageId stage, std::uint32_t lane, std::size_t outlet, const StageSignal& signal, Millis at) {
    m_order.push(kSignalSent);
    m_signals.push({positionAt(at), signal, static_cast<std::uint16_t>(stage), static_cast<std::uint16_t>(lane),
                    static_cast<std::uint32_t>(outlet)});
}

void JobLog::decided(StageId stage, Seq row, Outcome outcome, Seq other, Millis at) {
    m_stages[stage].decide(row, outcome, other, positionAt(at));
    m_lastEmitted = row;
}

void JobLog::watermarkMoved(StageId stage, Millis watermark, Millis at) {
    m_stages[stage].watermarks.push({positionAt(at), watermark});
}

void JobLog::partitionMoved(PartitionId partition, Millis watermark, Millis at) {
    m_partitions.resize(std::max<std::size_t>(m_partitions.size(), partition + 1));
    m_partitions[partition].push({positionAt(at), watermark});
}

void JobLog::written(StageId sink, RowKind kind, const Values& values, Millis at) {
    const LoggedRow& taken = m_stages[sink].row(m_lastEmitted);
    m_written[sink].add({positionAt(at), taken.record, taken.time, nullptr, 0, 0, kind}, {&m_lastEmitted, 1}, values);
}

} // namespace tidemark
