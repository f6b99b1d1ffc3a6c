#include "analysis/run_copy.h"

#include "analysis/job/job_view.h"

namespace tidemark {

RunCopy::RunCopy(const RunView& view)
    : Snapshot{view.scenario(), view.journal, {.firstEvent = view.engine.firstEvent()}, view.position}, log(view.log()),
      counts(view.engine.counts()), watermark(view.engine.watermark()), hasEnded(view.engine.hasEnded()),
      times(view.times), rules(view.rules()) {
    if (policy().job) {
        job = std::make_shared<const JobMoment>(view);
        return;
    }
    grid = view.engine.grid();
    if (view.engine.hasTasks())
        std::ranges::transform(view.engine.windows().keys(), std::back_inserter(tasksByKey), &KeyTally::task);
    for (TaskId task = 0; task < (view.engine.hasTasks() ? log.taskCount() : 1); ++task)
        watermarksByTask.push_back(view.engine.watermark(task));
    if (!usesEventTime() || !policy().window.isTimed() || rules.emission != EmissionRule::AtEnd)
        return;
    for (const Window& window : view.engine.windows().places()) {
        if (!view.engine.isOpen(window))
            continue;
        m_waiting.events += grid ? 0 : window.events;
        m_waiting.lastEnd = std::max(m_waiting.lastEnd, window.span.end);
        if (window.span.end < m_waiting.first.end)
            std::tie(m_waiting.firstKey, m_waiting.first) = std::pair(window.key, window.span);
    }
}

TaskId RunCopy::taskOf(const Event& event) const {
    return event.kind == EventKind::Data && event.key < tasksByKey.size() ? tasksByKey[event.key] : 0;
}

std::optional<Duration> RunCopy::meanWait() const {
    double sum = 0;
    double count = 0;
    for (FiringId id = log.firstFiring(); id < counts.fired; ++id) {
        const FiringFacts& firing = log.firings()[id];
        const bool isFirst = firing.follows == kNoFiring && firing.timing != Timing::Late;
        if (isFirst && firing.cause != Cause::EndOfInput && !firing.window.isEndless()) {
            sum += static_cast<double>(std::max(elapsed(firing.window.end, firing.at), kZeroDuration).count());
            ++count;
        }
    }
    return count > 0 ? std::optional<Duration>(std::chrono::round<std::chrono::milliseconds>(toDuration(sum / count)))
                     : std::nullopt;
}

/// An event of overlapping windows waits until the first of them has fired.
Waiting RunCopy::waiting() const {
    Waiting found = m_waiting;
    if (!grid || !isFinite(found.first.end))
        return found;
    const auto waits = [&](Seq seq) {
        const Event event = journal.event(seq);
        const TaskId task = taskOf(event);
        return log.fate(seq) == Fate::OnTime &&
               grid->window(grid->windowsAt(event.time).first).end >
                   (task < watermarksByTask.size() ? watermarksByTask[task] : kMinusInfinity);
    };
    const Timestamp earliest = grid->window(grid->windowsAt(minus(found.first.end, Duration(1))).first).start;
    journal.forEachBlock(until.seq, [&](const EventBlock& block, Seq first, Seq last) {
        for (Seq seq = first; block.latest >= earliest && seq <= last; ++seq)
            found.events += waits(seq) ? 1 : 0;
    });
    return found;
}

std::vector<TimeSpan> RunCopy::windowsThatRefused(Seq seq) const {
    const Timestamp time = journal.event(seq).time;
    const std::int64_t first = grid ? grid->windowsAt(time).first : 0;
    std::vector<TimeSpan> windows;
    for (std::int64_t index = 0, count = log.whyLost(seq).refusals; index < count; ++index)
        windows.push_back(grid ? grid->window(first + index) : TimeSpan{time, plus(time, windowLength())});
    return windows;
}

} // namespace tidemark
