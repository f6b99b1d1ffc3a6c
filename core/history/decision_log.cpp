#include "history/decision_log.h"

namespace tidemark {

void DecisionLog::judged(Seq seq, const Event& event, Fate fate) {
    m_fates.push(fate);
    if (isLost(fate) || fate == Fate::Late)
        (fate == Fate::Late ? m_late : m_lost).push({seq, event.time, event.arrival, event.key, event.input, fate});
    else if (fate == Fate::Rejected)
        m_rejected.push({seq, event.time, event.arrival, 0, event.input, fate});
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
    for (const FiringId other : firing.alsoFollows)
        m_alsoFollows.push({m_firings.endIndex() - 1, other});
    if (!firing.total)
        return;
    m_totals.push(Cell::ofNumber(static_cast<double>(firing.total->count)));
    for (const Cell value : firing.total->values)
        m_totals.push(value);
}

void DecisionLog::watermarkMoved(TaskId task, const WatermarkStep& step) {
    if (task >= m_steps.size()) {
        m_steps.resize(task + std::size_t{1});
        m_lagBlocks.resize(m_steps.size());
    }
    SharedLog<WatermarkStep>& steps = m_steps[task];
    if (step.cause == WatermarkCause::Restart && (m_restarts.empty() || m_restarts.back() != positionOf(step)))
        m_restarts.push_back(positionOf(step));
    // While the watermark follows the clock, one step stands for the whole ramp.
    if (step.followsClock() && !steps.empty() && steps.back().cause == WatermarkCause::ClockPassing &&
        steps.back().after() == step.after())
        steps.back() = step;
    else
        steps.push(step);
    // The newest step may still be replaced, so a block is full only once another follows it.
    if (const std::int64_t first = m_lagBlocks[task].endIndex() * kBlockSize; steps.endIndex() > first + kBlockSize)
        m_lagBlocks[task].push(lagRange(task, first, first + kBlockSize));
}

absl::InlinedVector<Lag, 2> DecisionLog::lagsAround(TaskId task, std::int64_t step) const {
    const SharedLog<WatermarkStep>& steps = m_steps[task];
    const WatermarkStep& now = steps[step];
    absl::InlinedVector<Lag, 2> lags;
    if (step > steps.beginIndex() && isFinite(steps[step - 1].value)) {
        // Between steps it falls behind as fast as the clock runs, until it sets off to follow the clock.
        const WatermarkStep& before = steps[step - 1];
        const Timestamp until =
            now.followsClock() ? std::max(before.at, minus(now.at, elapsed(before.value, now.value))) : now.at;
        lags.push_back({until, elapsed(before.value, until)});
    }
    if (isFinite(now.value))
        lags.push_back({now.at, elapsed(now.value, now.at)});
    return lags;
}

LagRange DecisionLog::lagRange(TaskId task, std::int64_t from, std::int64_t to) const {
    LagRange range;
    while (from < to) {
        if (from % kBlockSize == 0 && from + kBlockSize <= to && from / kBlockSize < m_lagBlocks[task].endIndex()) {
            if (const LagRange& block = m_lagBlocks[task][from / kBlockSize]; !block.empty()) {
                range.include(block.least);
                range.include(block.most);
            }
            from += kBlockSize;
            continue;
        }
        for (const Lag& lag : lagsAround(task, from++))
            range.include(lag);
    }
    return range;
}

void DecisionLog::forget(Seq seq, FiringId firing) {
    m_fates.forgetBefore(seq - m_recordsBefore);
    m_lossReasons.forgetBefore(countThrough(m_lost, seq));
    for (SharedLog<NotableEvent>* events : {&m_lost, &m_late, &m_rejected})
        events->forgetBefore(countThrough(*events, seq));
    m_merges.forgetBefore(countThrough(m_merges, seq));
    m_idleChanges.forgetBefore(
        m_idleChanges.partitionPoint([&](const IdleChange& change) { return change.after < seq; }));

    m_firstFiring = firing;
    m_firings.forgetBefore(firing);
    m_values.forgetBefore(firing * m_aggregateCount);
    m_totals.forgetBefore(firing * (m_aggregateCount + 1));
    m_alsoFollows.forgetBefore(m_alsoFollows.partitionPoint([&](const auto& link) { return link.first < firing; }));
    m_firingBlocks.forgetBefore(firing / kBlockSize);
    for (TaskId task = 0; task < m_steps.size(); ++task) {
        m_steps[task].forgetBefore(stepsBy(task, {seq, kMinusInfinity}) - 1);
        m_lagBlocks[task].forgetBefore(m_steps[task].beginIndex() / kBlockSize);
    }
}

const LossReason& DecisionLog::whyLost(Seq seq) const {
    const std::int64_t index = countThrough(m_lost, seq) - 1;
    ensure(m_lost[index].seq == seq, "every lost event has its reason");
    return m_lossReasons[index];
}

std::vector<Cell> DecisionLog::values(FiringId firing) const {
    std::vector<Cell> cells;
    for (std::int64_t index = 0; index < m_aggregateCount; ++index)
        cells.push_back(m_values[firing * m_aggregateCount + index]);
    return cells;
}

WindowValues DecisionLog::result(FiringId firing) const {
    if (m_totals.endIndex() == 0)
        return {m_firings[firing].count, values(firing)};
    const std::int64_t first = firing * (m_aggregateCount + 1);
    WindowValues total{static_cast<std::int64_t>(m_totals[first].number())};
    for (std::int64_t index = 1; index <= m_aggregateCount; ++index)
        total.values.push_back(m_totals[first + index]);
    return total;
}

absl::InlinedVector<FiringId, 2> DecisionLog::predecessors(FiringId firing) const {
    if (m_firings[firing].follows == kNoFiring)
        return {};
    absl::InlinedVector<FiringId, 2> earlier{m_firings[firing].follows};
    for (std::int64_t index = m_alsoFollows.partitionPoint([&](const auto& link) { return link.first < firing; });
         index < m_alsoFollows.endIndex() && m_alsoFollows[index].first == firing; ++index)
        earlier.push_back(m_alsoFollows[index].second);
    return earlier;
}

const SharedLog<WatermarkStep>& DecisionLog::watermarkSteps(TaskId task) const {
    static const SharedLog<WatermarkStep> none;
    return task < m_steps.size() ? m_steps[task] : none;
}

std::int64_t DecisionLog::stepsBy(TaskId task, Position position) const {
    return watermarkSteps(task).partitionPoint([&](const WatermarkStep& step) { return positionOf(step) <= position; });
}

Timestamp DecisionLog::watermarkBefore(TaskId task, Seq seq) const {
    const SharedLog<WatermarkStep>& steps = watermarkSteps(task);
    const std::int64_t taken = stepsBy(task, {seq - 1, kPlusInfinity});
    return taken > steps.beginIndex() ? steps[taken - 1].value : kMinusInfinity;
}

std::vector<std::pair<std::int64_t, std::int64_t>> DecisionLog::risingSteps(TaskId task) const {
    const SharedLog<WatermarkStep>& steps = watermarkSteps(task);
    std::vector<std::pair<std::int64_t, std::int64_t>> stretches{{steps.beginIndex(), steps.endIndex()}};
    for (const Position restart : m_restarts) {
        const std::int64_t from =
            steps.partitionPoint([&](const WatermarkStep& step) { return positionOf(step) < restart; });
        stretches.back().second = from;
        stretches.emplace_back(from, steps.endIndex());
    }
    return stretches;
}

std::optional<WatermarkStep> DecisionLog::stepReaching(TaskId task, Timestamp value, Seq since) const {
    const SharedLog<WatermarkStep>& steps = watermarkSteps(task);
    for (std::size_t stretch = 0; const auto& [from, to] : risingSteps(task)) {
        const bool isUndone = stretch < m_restarts.size() && m_restarts[stretch].seq < since;
        const std::int64_t index =
            steps.partitionPoint(from, to, [&](const WatermarkStep& step) { return step.value < value; });
        if (!isUndone && index < to)
            return steps[index];
        ++stretch;
    }
    return std::nullopt;
}

} // namespace tidemark
