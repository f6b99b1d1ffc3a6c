#include "history/decision_log.h"

namespace tidemark {

void DecisionLog::judged(Seq seq, const Event& event, Fate fate) {
    m_fates.push(fate);
    if (isLost(fate))
        m_lost.push({seq, event.time});
    else if (fate == Fate::Late)
        m_late.push({seq, event.time});
    else if (fate == Fate::Rejected)
        m_rejected.push({seq, event.time});
}

void DecisionLog::fired(Firing& firing) {
    const TimeSpan extent = extentOf(firing);
    if (m_firings.endIndex() % kBlockSize == 0)
        m_firingBlocks.push(extent);
    TimeSpan& block = m_firingBlocks.back();
    block = {std::min(block.start, extent.start), std::max(block.end, extent.end)};
    m_firings.push(static_cast<const FiringFacts&>(firing));
    for (const Cell value : firing.values)
        m_values.push(value);
}

void DecisionLog::watermarkMoved(const WatermarkStep& step) {
    // While the watermark follows the clock, one step stands for the whole ramp.
    const bool isClock = step.cause == WatermarkCause::ClockPassing || step.cause == WatermarkCause::Clock;
    if (isClock && !m_steps.empty() && m_steps.back().cause == WatermarkCause::ClockPassing &&
        m_steps.back().after() == step.after())
        m_steps.back() = step;
    else
        m_steps.push(step);
}

void DecisionLog::forget(Seq seq, FiringId firing) {
    m_fates.forgetBefore(seq - m_recordsBefore);
    for (SharedLog<NotableEvent>* events : {&m_lost, &m_late, &m_rejected})
        events->forgetBefore(countThrough(*events, seq));
    m_firstFiring = firing;
    m_firings.forgetBefore(firing);
    m_values.forgetBefore(firing * m_aggregateCount);
    m_firingBlocks.forgetBefore(firing / kBlockSize);
    m_steps.forgetBefore(stepsBy({seq, kMinusInfinity}) - 1);
}

std::vector<Cell> DecisionLog::values(FiringId firing) const {
    std::vector<Cell> cells;
    for (std::int64_t index = 0; index < m_aggregateCount; ++index)
        cells.push_back(m_values[firing * m_aggregateCount + index]);
    return cells;
}

std::int64_t DecisionLog::stepsBy(Position position) const {
    return m_steps.partitionPoint([&](const WatermarkStep& step) {
        return Position{step.after(), step.at} <= position;
    });
}

Timestamp DecisionLog::watermarkBefore(Seq seq) const {
    const std::int64_t steps = stepsBy({seq - 1, kPlusInfinity});
    return steps > m_steps.beginIndex() ? m_steps[steps - 1].value : kMinusInfinity;
}

std::optional<WatermarkStep> DecisionLog::stepReaching(Timestamp value) const {
    const std::int64_t index = m_steps.partitionPoint([&](const WatermarkStep& step) { return step.value < value; });
    return index < m_steps.endIndex() ? std::optional(m_steps[index]) : std::nullopt;
}

std::int64_t countThrough(const SharedLog<NotableEvent>& events, Seq seq) {
    return events.partitionPoint([&](const NotableEvent& event) { return event.seq <= seq; });
}

TimeSpan extentOf(const FiringFacts& firing) {
    return firing.window.isEndless() ? TimeSpan{firing.first, plus(firing.last, Duration(1))} : firing.window;
}

} // namespace tidemark
