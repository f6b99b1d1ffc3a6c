#include "analysis/run_copy.h"

namespace tidemark {

RunCopy::RunCopy(const RunView& view)
    : Snapshot{view.scenario(), view.journal, {.firstEvent = view.engine.firstEvent()}, view.position}, log(view.log()),
      counts(view.engine.counts()), watermark(view.engine.watermark()), hasEnded(view.engine.hasEnded()),
      grid(view.engine.grid()), times(view.times), rules(view.rules()) {
    if (view.engine.hasTasks())
        std::ranges::transform(view.engine.windows().keys(), std::back_inserter(tasksByKey), &KeyTally::task);
}

TaskId RunCopy::taskOf(const Event& event) const {
    return event.kind == EventKind::Data && event.key < tasksByKey.size() ? tasksByKey[event.key] : 0;
}

Duration RunCopy::longestWait() const {
    Duration longest{};
    for (FiringId id = log.firstFiring(); id < counts.fired; ++id) {
        if (const FiringFacts& firing = log.firings()[id];
            firing.timing == Timing::OnTime && firing.cause == Cause::Watermark)
            longest = std::max(longest, elapsed(firing.window.end, firing.at));
    }
    return longest;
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
