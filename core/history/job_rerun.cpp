#include "history/job_rerun.h"

namespace tidemark {

bool JobRerun::isPossible(const Run& old, const Scenario& edited) {
    const std::shared_ptr<const JobPlan>& before = old.scenario().policy.job;
    return before && edited.policy.job && !old.hasStopped() && old.earliest().seq == 0 &&
           !old.engine().stages().hasDrawn() && old.scenario().policy.maxOpenWindows == edited.policy.maxOpenWindows &&
           unchangedStages(*before, *edited.policy.job).front();
}

JobRerun::JobRerun(std::unique_ptr<Run> old, const Scenario& edited)
    : m_old(std::move(old)), m_scenario(edited),
      m_isKept(unchangedStages(*m_old->scenario().policy.job, *edited.policy.job)), m_oldLog(m_old->jobLog()),
      m_log(std::make_shared<JobLog>(edited.policy.job, 0)),
      m_graph(edited.policy, edited.inputs, {.trackMembers = true}), m_checkpoints{m_graph},
      m_rows(m_oldLog->m_stages.size()) {
    // An analysis may still be reading the old log, so it is copied.
    for (StageId stage = 0; stage < m_isKept.size(); ++stage) {
        if (m_isKept[stage])
            m_log->m_stages[stage] = StageLog((*m_oldLog)[stage]);
    }
    m_log->m_partitions = m_oldLog->m_partitions;
}

double JobRerun::share() const {
    return static_cast<double>(m_entry) / static_cast<double>(std::max<std::int64_t>(m_oldLog->m_order.endIndex(), 1));
}

Moment JobRerun::momentAt(Position position) {
    m_log->noteRecord((m_position = position).seq);
    return {position.clock, position.seq, *this, m_noWatermarks};
}

bool JobRerun::advance(std::int64_t steps) {
    const SharedLog<std::uint8_t>& order = m_oldLog->m_order;
    for (const std::int64_t last = m_graph.stepCount() + steps;
         m_entry < order.endIndex() && m_graph.stepCount() < last && !hasFailed(); ++m_entry) {
        const std::uint8_t entry = order[m_entry];
        if (entry == JobLog::kStepEnded)
            endStep();
        else if (entry == JobLog::kSignalSent)
            repeatSignal();
        else
            repeatRow(entry);
    }
    return m_entry == order.endIndex() || hasFailed();
}

void JobRerun::repeatRow(StageId stage) {
    const Seq seq = ++m_rows[stage];
    if (stage < m_isKept.size() && m_isKept[stage]) {
        m_log->m_order.push(static_cast<std::uint8_t>(stage));
        return;
    }
    const StageLog& log = (*m_oldLog)[stage];
    const LoggedRow& row = log.row(seq);
    const StageId from = m_oldLog->m_plan->stages[stage].inputs[row.side].from;
    if (from >= m_isKept.size() || !m_isKept[from])
        return;
    log.read(seq, m_origins, m_values);
    m_graph.feedRow(stage, {0, row.side, row.kind, m_values, row.lane}, m_origins, momentAt(row.when));
}

void JobRerun::repeatSignal() {
    const JobLog::SentSignal& sent = m_oldLog->m_signals[m_signal++];
    if (sent.from >= m_isKept.size() || !m_isKept[sent.from])
        return;
    m_log->m_order.push(JobLog::kSignalSent);
    m_log->m_signals.push(sent);
    m_graph.feedSignal(sent.from, sent.lane, sent.outlet, sent.signal, m_isKept, momentAt(sent.when));
}

void JobRerun::endStep() {
    constexpr std::int64_t kStepsForASize = 256;
    m_graph.endStep(momentAt(m_position));
    for (StageId stage = 0; m_graph.stepCount() % kStepsForASize == 0 && stage < m_isKept.size(); ++stage) {
        if (!m_isKept[stage])
            m_log->m_stages[stage].sizes.push({m_position, m_graph.countsOf(stage).held});
    }
    const std::deque<Replay>& old = m_old->m_checkpoints;
    while (m_checkpoints.size() < old.size() &&
           old[m_checkpoints.size()].engine().stages().stepCount() <= m_graph.stepCount())
        m_checkpoints.push_back(m_graph);
}

std::unique_ptr<Run> JobRerun::finish() {
    Run& run = *m_old;
    m_checkpoints.resize(run.m_checkpoints.size(), m_graph);
    for (std::size_t index = 0; index < m_checkpoints.size(); ++index)
        run.m_checkpoints[index].engine().replaceStages(std::move(m_checkpoints[index]), m_isKept);
    run.m_head.engine().replaceStages(std::move(m_graph), m_isKept);
    run.m_cursor.reset();
    m_log->noteRecord(run.head().seq);
    run.m_jobLog = std::move(m_log);
    run.m_scenario = std::move(m_scenario);
    return std::move(m_old);
}

} // namespace tidemark
