#include "audit/run_end.h"

namespace tidemark {

RunEnd::RunEnd(const RunCopy& run, const ResultSet& results) : m_run(run) {
    // The clock may have run on after the last record, but the job's further records came in that time.
    const Position end = run.hasEnded ? run.journal.after(run.until.seq) : run.until;
    m_watermarks.assign(std::max<std::size_t>(run.log.taskCount(), 1),
                        run.usesEventTime() ? kMinusInfinity : end.clock);
    for (TaskId task = 0; task < run.log.taskCount(); ++task) {
        const SharedLog<WatermarkStep>& steps = run.log.watermarkSteps(task);
        for (std::int64_t index = run.log.stepsBy(task, end);
             index-- > steps.beginIndex() && !isFinite(m_watermarks[task]);)
            m_watermarks[task] = isFinite(steps[index].value) ? steps[index].value : kMinusInfinity;
    }
    m_hasReachedNothing = std::ranges::all_of(results.all(), [this](const WindowResult& each) { return isOpen(each); });
}

Timestamp RunEnd::watermarkOf(std::optional<KeyId> key) const {
    if (!key)
        return std::ranges::min(m_watermarks);
    const TaskId task = *key < m_run.tasksByKey.size() ? m_run.tasksByKey[*key] : 0;
    return task < m_watermarks.size() ? m_watermarks[task] : kMinusInfinity;
}

bool RunEnd::isOpen(const WindowResult& result) const {
    if (m_run.rules.emission != EmissionRule::AtEnd || !m_run.usesEventTime())
        return watermarkOf(result.key) < result.window.end;
    const FiringFacts& last = m_run.log.firings()[result.last];
    return last.timing == Timing::Early || (last.isOnlyAtEnd && last.timing == Timing::OnTime);
}

} // namespace tidemark
