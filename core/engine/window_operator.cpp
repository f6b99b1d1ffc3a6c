#include "engine/window_operator.h"

#include "model/invariant.h"

namespace tidemark {
namespace {

bool firesWhole(const Policy& policy, const Rules& rules) {
    // After a restart, a window that was closed can open again, and must not see the slices of its neighbours.
    return policy.window.isAligned() && !policy.trigger.firesEarly() && rules.emission == EmissionRule::AtEnd &&
           policy.trigger.accumulation != Accumulation::Discarding && policy.engine.restarts.empty();
}

} // namespace

WindowOperator::WindowOperator(const Policy& policy, Rules rules, const EngineOptions& options)
    : m_policy(policy), m_rules(std::move(rules)), m_traits(policy.window.traits()),
      m_firesWhole(firesWhole(policy, m_rules)),
      m_usesSlices(m_traits.eventsPerFiring > 0 ? policy.window.countSlide != policy.window.count
                                                : m_firesWhole && m_traits.overlap > 1),
      m_reactsToEvents(policy.trigger.firesEarly() || m_rules.emission != EmissionRule::AtEnd),
      m_keepsTotals(options.keepTotals), m_skipsValues(options.skipValues),
      m_accumulators(policy, options.trackMembers), m_assembly(m_accumulators.create()) {
    if (options.detailedKeys)
        m_outline.emplace(*options.detailedKeys);
    if (options.firstEvent)
        alignTo(*options.firstEvent);
}

WindowId WindowOperator::open(const Arrival& arrival, std::int64_t place, TimeSpan span) {
    const WindowId id = m_windows.create(arrival.event.key, place, span, arrival.moment.seq);
    if (!m_usesSlices)
        m_windows[id].content = m_accumulators.create();
    if (m_traits.length > kZeroDuration)
        schedule(id, arrival.watermark);
    m_openCount += isOpen(m_windows[id]) ? 1 : 0;
    return id;
}

void WindowOperator::schedule(WindowId id, Timestamp watermark) {
    Window& window = m_windows[id];
    window.isPastEnd = watermark >= window.span.end;
    if (window.isPastEnd)
        m_tasks[window.task].closeTimers.set(m_rules.closingOf(window.span), id, window);
    else
        m_tasks[window.task].endTimers.set(window.span.end, id, window);
}

bool WindowOperator::isOpen(const Window& window) const {
    return window.serial != 0 && (m_traits.eventsPerFiring > 0 ? window.events > 0 : !window.isPastEnd);
}

void WindowOperator::react(WindowId id, const Moment& moment) {
    Window& window = m_windows[id];
    const TriggerSettings& trigger = m_policy.trigger;
    if (window.isPastEnd) {
        window.hasUnreportedLate = true;
        if (trigger.late == LateFiring::Each) {
            gather(window);
            fire(id, moment, Timing::Late, Cause::Event);
        }
    } else if (m_rules.emission == EmissionRule::EachEvent) {
        fire(id, moment, Timing::Early, Cause::Event);
    } else if (m_rules.emission == EmissionRule::EachBatch) {
        if (window.unreported() == 1)
            m_changed.set(window.span.end, id, window);
    } else if (trigger.count > 0 && window.unreported() >= trigger.count) {
        fire(id, moment, Timing::Early, Cause::Count);
    } else if (trigger.when && m_accumulators.satisfies(assemble(window), *trigger.when)) {
        fire(id, moment, Timing::Early, Cause::Condition);
    } else if (trigger.delay > kZeroDuration && window.delayDue == kPlusInfinity) {
        window.delayDue = plus(moment.now, trigger.delay);
        m_delayTimers.set(window.delayDue, id, window);
    }
}

void WindowOperator::runDelayTimers(const Moment& moment) {
    while (m_delayTimers.hasDue(moment.now)) {
        const WindowTimers::Entry timer = m_delayTimers.pop();
        const Window& window = m_windows[timer.window];
        if (window.serial == timer.serial && window.delayDue == timer.time)
            fire(timer.window, moment, Timing::Early, Cause::Delay);
    }
}

void WindowOperator::watermarkMoved(TaskId task, Cause cause, const Moment& moment) {
    if (task >= m_tasks.size())
        m_tasks.resize(task + std::size_t{1});
    if (moment.watermarks.of(task) >= nextThreshold(task))
        passWatermark(task, moment, cause);
}

void WindowOperator::finishBatch(const Moment& moment) {
    const Timestamp watermark = moment.watermarks.of();
    while (m_changed.hasDue(kPlusInfinity)) {
        const WindowTimers::Entry change = m_changed.pop();
        const Window& window = m_windows[change.window];
        if (window.serial == change.serial && window.unreported() > 0)
            fire(change.window, moment, window.span.end <= watermark ? Timing::OnTime : Timing::Early, Cause::Batch);
    }
    passWatermark(0, moment, Cause::Watermark);
}

[[gnu::noinline]] void WindowOperator::passWatermark(TaskId id, const Moment& moment, Cause cause) {
    Task& task = m_tasks[id];
    const Timestamp watermark = moment.watermarks.of(id);
    while (task.endTimers.hasDue(watermark)) {
        const WindowTimers::Entry timer = task.endTimers.pop();
        prefetchAfter(task.endTimers);
        Window& window = m_windows[timer.window];
        if (window.serial != timer.serial || window.isPastEnd)
            continue;
        if (window.span.end > timer.time) {
            // A session has grown. Moving its timer now is cheaper than moving it at every event.
            task.endTimers.set(window.span.end, timer.window, window);
            continue;
        }
        if (m_rules.emission == EmissionRule::AtEnd)
            fire(timer.window, moment, Timing::OnTime, cause);
        schedule(timer.window, watermark);
        --m_openCount;
    }
    while (task.closeTimers.hasDue(watermark)) {
        const WindowTimers::Entry timer = task.closeTimers.pop();
        prefetchAfter(task.closeTimers);
        const Window& window = m_windows[timer.window];
        if (window.serial != timer.serial || !window.isPastEnd || m_rules.closingOf(window.span) != timer.time)
            continue;
        if (window.hasUnreportedLate)
            fire(timer.window, moment, Timing::Late, cause);
        moment.sink.closed(window.span, moment.now, watermark);
        close(timer.window);
    }
}

/// Windows that are due together lie far apart in memory. Each stage fetches what the one after it will read.
void WindowOperator::prefetchAfter(const WindowTimers& timers) const {
    if (const WindowId id = timers.upcoming(12); id != kNoWindow) {
        fetchEarly(&m_windows[id].span);
        fetchEarly(&m_windows[id].key);
    }
    if (const WindowId id = timers.upcoming(9); id != kNoWindow)
        fetchEarly(&m_windows.keys()[m_windows[id].key]);
    if (const WindowId id = timers.upcoming(6); id != kNoWindow && m_usesSlices)
        prefetch(m_windows[id].key);
    if (const WindowId id = timers.upcoming(3); id != kNoWindow) {
        m_accumulators.prefetch(m_windows[id].content);
        m_stacks.prefetch(m_windows[id].key, m_accumulators);
    }
}

void WindowOperator::fireByHand(const Moment& moment) {
    for (const WindowId id : m_windows.inOrder())
        fireUnreported(id, moment, Cause::Manual);
}

void WindowOperator::flush(const Moment& moment) {

    for (const WindowId id : m_windows.inOrder()) {
        if (m_traits.eventsPerFiring > 0 && !m_rules.flushesCountingWindows && isOpen(m_windows[id]))
            continue;
        fireUnreported(id, moment, Cause::EndOfInput);
        close(id);
    }
    m_delayTimers = {};
    ensure(m_openCount == std::ssize(m_windows), "the end of the input leaves only windows that cannot fire");
}

void WindowOperator::restartCounting(WindowId id, bool keepEvents) {
    Window& window = m_windows[id];
    window.events = 0;
    window.reported = 0;
    --m_openCount;
    forgetResults(id);
    if (window.content != kNoAccumulator)
        m_accumulators.clear(window.content);
    else if (!keepEvents)
        releaseSlicesBefore(window.key, toMicros(kPlusInfinity));
}

void WindowOperator::close(WindowId id) {
    const Window& window = m_windows[id];
    if (window.content != kNoAccumulator) {
        m_accumulators.release(window.content);
    } else {
        if (const AccumulatorId gathered = gatheredFor(window); gathered != kNoAccumulator) {
            m_accumulators.release(gathered);
            m_gathered.erase(window.serial);
        }
        // A key's windows close in order, so nothing before the next one's start is needed again.
        const Timestamp needed = m_grid ? m_grid->window(window.place + 1).start : kPlusInfinity;
        releaseSlicesBefore(window.key, toMicros(needed));
    }
    m_openCount -= isOpen(window) ? 1 : 0;
    forgetResults(id);
    m_windows.free(id);
}

void WindowOperator::releaseSlicesBefore(KeyId key, std::int64_t place) {
    Slices& slices = m_windows.stateOf(key).slices;
    while (!slices.empty() && slices.begin()->first < place) {
        m_accumulators.release(slices.begin()->second.content);
        slices.erase(slices.begin());
    }
    if (slices.empty())
        m_stacks.forget(key, m_accumulators);
}

} // namespace tidemark
