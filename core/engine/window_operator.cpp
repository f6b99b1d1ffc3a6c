#include "engine/window_operator.h"

namespace tidemark {
namespace {

bool canUseSlices(const Policy& policy) {
    if (policy.window.type == WindowType::Counting)
        return policy.window.countSlide != policy.window.count;
    return policy.window.isAligned() && !policy.trigger.firesEarly() &&
           policy.trigger.accumulation != Accumulation::Discarding;
}

} // namespace

WindowOperator::WindowOperator(const Policy& policy, bool trackMembers, std::optional<Timestamp> firstEvent)
    : m_policy(policy), m_lateness(policy.time == TimeDomain::Event ? policy.allowedLateness : kNoTime),
      m_usesSlices(canUseSlices(policy)), m_accumulators(policy, trackMembers), m_assembly(m_accumulators.create()) {
    if (firstEvent)
        alignTo(*firstEvent);
}

WindowId WindowOperator::open(const Arrival& arrival, std::int64_t place, TimeSpan span) {
    const WindowId id = m_windows.create(arrival.event.key, place, span, arrival.moment.seq);
    if (!m_usesSlices)
        m_windows[id].content = m_accumulators.create();
    if (m_policy.window.isTimed())
        schedule(id, arrival.moment.watermark);
    m_openCount += isOpen(m_windows[id]) ? 1 : 0;
    return id;
}

void WindowOperator::schedule(WindowId id, Timestamp watermark) {
    Window& window = m_windows[id];
    window.isPastEnd = watermark >= window.span.end;
    if (window.isPastEnd)
        m_closeTimers.set(closingTime(window.span), id, window);
    else
        m_endTimers.set(window.span.end, id, window);
}

bool WindowOperator::isOpen(const Window& window) const {
    return m_policy.window.type == WindowType::Counting ? window.events > 0 : !window.isPastEnd;
}

void WindowOperator::react(WindowId id, const Moment& moment) {
    Window& window = m_windows[id];
    const TriggerSettings& trigger = m_policy.trigger;
    if (window.isPastEnd) {
        window.hasUnreportedLate = true;
        if (trigger.late == LateFiring::Each)
            fire(id, moment, Timing::Late, Cause::Event);
    } else if (trigger.count > 0 && window.unreported() >= trigger.count) {
        fire(id, moment, Timing::Early, Cause::Count);
    } else if (trigger.when && m_accumulators.satisfies(assemble(window), *trigger.when)) {
        fire(id, moment, Timing::Early, Cause::Condition);
    } else if (trigger.delay > kNoTime && window.delayDue == kPlusInfinity) {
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

[[gnu::noinline]] void WindowOperator::passWatermark(const Moment& moment, Cause cause) {
    while (m_endTimers.hasDue(moment.watermark)) {
        const WindowTimers::Entry timer = m_endTimers.pop();
        Window& window = m_windows[timer.window];
        if (window.serial != timer.serial || window.isPastEnd)
            continue;
        if (window.span.end > timer.time) {
            // A session has grown. Moving its timer now is cheaper than moving it at every event.
            m_endTimers.set(window.span.end, timer.window, window);
            continue;
        }
        fire(timer.window, moment, Timing::OnTime, cause);
        schedule(timer.window, moment.watermark);
        --m_openCount;
    }
    while (m_closeTimers.hasDue(moment.watermark)) {
        const WindowTimers::Entry timer = m_closeTimers.pop();
        const Window& window = m_windows[timer.window];
        if (window.serial != timer.serial || !window.isPastEnd || closingTime(window.span) != timer.time)
            continue;
        if (window.hasUnreportedLate)
            fire(timer.window, moment, Timing::Late, cause);
        close(timer.window);
    }
}

void WindowOperator::fireByHand(const Moment& moment) {
    for (const WindowId id : m_windows.inOrder())
        fireUnreported(id, moment, Cause::Manual);
}

void WindowOperator::flush(const Moment& moment) {
    passWatermark(moment, Cause::EndOfInput);
    for (const WindowId id : m_windows.inOrder()) {
        fireUnreported(id, moment, Cause::EndOfInput);
        close(id);
    }
    m_delayTimers = {};
}

void WindowOperator::fireUnreported(WindowId id, const Moment& moment, Cause cause) {
    Window& window = m_windows[id];
    assemble(window);
    if (window.unreported() == 0)
        return;
    fire(id, moment, window.isPastEnd ? Timing::Late : Timing::Early, cause);
    if (m_policy.window.type == WindowType::Counting)
        restartCounting(id, false);
}

void WindowOperator::fire(WindowId id, const Moment& moment, Timing timing, Cause cause) {
    Window& window = m_windows[id];
    describe(window, m_firing);
    m_firing.at = moment.now;
    m_firing.watermark = m_policy.time == TimeDomain::Event ? moment.watermark : kPlusInfinity;
    m_firing.after = moment.seq;
    m_firing.timing = timing;
    m_firing.cause = cause;

    const Accumulation accumulation = m_policy.trigger.accumulation;
    if (accumulation == Accumulation::Retracting) {
        for (const Firing& replaced : m_standing[id])
            moment.sink.retracted(replaced, moment.now);
    }
    moment.sink.fired(m_firing);
    if (accumulation == Accumulation::Retracting)
        m_standing[id] = {m_firing};
    else if (accumulation == Accumulation::Discarding && window.content != kNoAccumulator)
        m_accumulators.clear(window.content);

    ++m_firedCount;
    ++window.pane;
    window.reported = window.events;
    window.hasUnreportedLate = false;
    window.delayDue = kPlusInfinity;
}

Firing WindowOperator::peek(WindowId id) {
    Firing firing;
    describe(m_windows[id], firing);
    return firing;
}

void WindowOperator::describe(Window& window, Firing& firing) {
    m_accumulators.report(assemble(window), firing);
    firing.window = window.span;
    firing.openedBy = window.openedBy;
    firing.key = window.key;
    firing.pane = window.pane;
}

AccumulatorId WindowOperator::assemble(Window& window) {
    if (window.content != kNoAccumulator)
        return window.content;
    const auto& slices = m_windows.key(window.key).slices;
    auto slice = slices.lower_bound(toMicros(window.span.start));
    const bool isCounting = m_policy.window.type == WindowType::Counting;
    if (isCounting && m_policy.trigger.accumulation == Accumulation::Discarding)
        std::advance(slice, std::max<std::int64_t>(std::ssize(slices) - window.unreported(), 0));

    AccumulatorId result = m_assembly;
    if (m_policy.window.type == WindowType::Tumbling) {
        result = slice->second.content;
    } else {
        m_parts.clear();
        for (const auto end = slices.end(); slice != end && slice->first < toMicros(window.span.end); ++slice)
            m_parts.push_back(slice->second.content);
        m_accumulators.combine(m_assembly, m_parts);
    }
    if (!isCounting)
        window.events = m_accumulators.count(result);
    return result;
}

void WindowOperator::restartCounting(WindowId id, bool keepEvents) {
    Window& window = m_windows[id];
    window.events = 0;
    window.reported = 0;
    --m_openCount;
    m_standing.erase(id);
    if (window.content != kNoAccumulator)
        m_accumulators.clear(window.content);
    else if (!keepEvents)
        releaseSlicesBefore(m_windows.key(window.key), toMicros(kPlusInfinity));
}

void WindowOperator::close(WindowId id) {
    const Window& window = m_windows[id];
    if (window.content != kNoAccumulator) {
        m_accumulators.release(window.content);
    } else {
        // A key's windows close in order, so nothing before the next one's start is needed again.
        const Timestamp needed = m_grid ? m_grid->window(window.place + 1).start : kPlusInfinity;
        releaseSlicesBefore(m_windows.key(window.key), toMicros(needed));
    }
    m_openCount -= isOpen(window) ? 1 : 0;
    if (!m_standing.empty())
        m_standing.erase(id);
    m_windows.free(id);
}

void WindowOperator::releaseSlicesBefore(KeyState& key, std::int64_t place) {
    while (!key.slices.empty() && key.slices.begin()->first < place) {
        m_accumulators.release(key.slices.begin()->second.content);
        key.slices.erase(key.slices.begin());
    }
}

} // namespace tidemark
