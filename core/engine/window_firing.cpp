#include "engine/window_operator.h"
#include "model/invariant.h"

namespace tidemark {
namespace {

constexpr std::int64_t kValuesPerEffort = 4;

} // namespace

void WindowOperator::fireUnreported(WindowId id, const Moment& moment, Cause cause) {
    Window& window = m_windows[id];
    assemble(window);
    if (m_usesSlices && window.isPastEnd ? !window.hasUnreportedLate : window.unreported() == 0)
        return;
    fire(id, moment, window.isPastEnd ? Timing::Late : Timing::Early, cause);
    if (m_traits.eventsPerFiring > 0)
        restartCounting(id, false);
}

[[gnu::noinline]] void WindowOperator::fire(WindowId id, const Moment& moment, Timing timing, Cause cause) {
    Window& window = m_windows[id];
    const bool isSkipped = m_skipsValues && m_firesWhole && timing != Timing::Early;
    const AccumulatorId content = isSkipped ? m_assembly : assemble(window, timing != Timing::Early);
    describe(id, content, m_firing);
    constexpr std::int64_t kEffortOfFiring = 4;
    const std::int64_t newValues = m_accumulators.keepsValues() ? window.unreported() : 0;
    m_effort += kEffortOfFiring + (newValues + std::ssize(m_firing.members)) / kValuesPerEffort;
    m_firing.at = moment.now;
    m_firing.watermark = m_policy.time == TimeDomain::Event ? moment.watermarks.of(window.task) : kPlusInfinity;
    m_firing.after = moment.seq;
    m_firing.timing = timing;
    m_firing.cause = cause;
    m_firing.isOnlyAtEnd = needsFlush(window, timing, cause, moment);
    m_firedAtEndCount += m_firing.isOnlyAtEnd ? 1 : 0;
    window.lastFiring = m_firedCount++;
    if (!m_firing.alsoFollows.empty())
        m_inherited.erase(id);
    if (m_policy.trigger.accumulation == Accumulation::Discarding)
        discard(window, content);

    if (m_rules.retracts) {
        std::vector<Firing>& standing = m_standing[id];
        for (const Firing& replaced : standing)
            moment.sink.retracted(replaced, moment.now);
        m_firing.retracts = !standing.empty();
        moment.sink.fired(m_firing);
        standing.assign(1, m_firing);
    } else {
        moment.sink.fired(m_firing);
    }

    ++window.pane;
    window.reported = window.events;
    window.hasUnreportedLate = false;
    window.delayDue = kPlusInfinity;
}

bool WindowOperator::needsFlush(const Window& window, Timing timing, Cause cause, const Moment& moment) const {
    if (timing == Timing::Early || window.span.isEndless())
        return cause == Cause::EndOfInput && window.delayDue == kPlusInfinity;
    const bool isOnClosing = timing == Timing::Late && cause != Cause::Event;
    return (isOnClosing ? m_rules.closingOf(window.span) : window.span.end) > moment.watermarks.ceilingOf(window.task);
}

/// Empties a window whose pane has been described.
void WindowOperator::discard(Window& window, AccumulatorId content) {
    const bool isGlobal = window.span.isEndless() && m_traits.eventsPerFiring == 0;
    if (isGlobal) {
        // It never ends, so each of its panes is a result of its own.
        window.lastFiring = kNoFiring;
        window.openedBy = 0;
    } else if (m_keepsTotals) {
        if (window.total == kNoAccumulator)
            window.total = m_accumulators.create();
        m_accumulators.mergeValues(window.total, content);
        m_firing.total = m_accumulators.valuesOf(window.total);
    }
    if (window.content != kNoAccumulator)
        m_accumulators.clear(window.content);
}

Firing WindowOperator::peek(WindowId id) {
    Firing firing;
    describe(id, assemble(m_windows[id]), firing);
    return firing;
}

std::vector<FiringId> WindowOperator::lastFirings(WindowId id) const {
    const auto inherited = m_inherited.find(id);
    std::vector<FiringId> firings = inherited == m_inherited.end() ? std::vector<FiringId>() : inherited->second;
    if (m_windows[id].lastFiring != kNoFiring)
        firings.push_back(m_windows[id].lastFiring);
    return firings;
}

void WindowOperator::describe(WindowId id, AccumulatorId content, Firing& firing) {
    const Window& window = m_windows[id];
    m_accumulators.report(content, firing);
    firing.window = window.span;
    firing.openedBy = window.openedBy;
    firing.key = window.key;
    firing.pane = window.pane;
    firing.follows = window.lastFiring;
    firing.alsoFollows.clear();
    if (const auto inherited = m_inherited.empty() ? m_inherited.end() : m_inherited.find(id);
        inherited != m_inherited.end())
        firing.alsoFollows = inherited->second;
}

/// Makes what two sessions have reported the past of the one that stays.
void WindowOperator::inheritResults(WindowId keptId, WindowId first, WindowId second) {
    const WindowId goneId = keptId == first ? second : first;
    Window& kept = m_windows[keptId];
    Window& gone = m_windows[goneId];
    if (gone.lastFiring == kNoFiring)
        return;
    std::vector<FiringId> others = std::move(m_inherited[goneId]);
    if (kept.lastFiring == kNoFiring)
        kept.lastFiring = gone.lastFiring;
    else
        others.push_back(gone.lastFiring);
    if (!others.empty())
        std::ranges::copy(others, std::back_inserter(m_inherited[keptId]));

    if (kept.total == kNoAccumulator)
        std::swap(kept.total, gone.total);
    else if (gone.total != kNoAccumulator)
        m_accumulators.mergeValues(kept.total, gone.total);
    if (m_rules.retracts) {
        std::vector<Firing> standing = std::move(m_standing[first]);
        std::ranges::move(m_standing[second], std::back_inserter(standing));
        m_standing[keptId] = std::move(standing);
    }
}

void WindowOperator::forgetResults(WindowId id) {
    Window& window = m_windows[id];
    window.lastFiring = kNoFiring;
    if (window.total != kNoAccumulator)
        m_accumulators.release(std::exchange(window.total, kNoAccumulator));
    if (!m_standing.empty())
        m_standing.erase(id);
    if (!m_inherited.empty())
        m_inherited.erase(id);
}

/// The stacks decide the order in which numbers are added, so only firings at or past a window's end may use them.
/// Looking at a window must not change the last digit of a later sum.
AccumulatorId WindowOperator::assemble(Window& window, bool mayUseStacks) {
    if (window.content != kNoAccumulator)
        return window.content;

    const Slices& slices = m_windows.stateOf(window.key).slices;

    const AccumulatorId gathered = gatheredFor(window);
    const AccumulatorId whole = gathered != kNoAccumulator ? gathered : m_assembly;
    gathered != kNoAccumulator ? m_accumulators.clearSummary(whole) : m_accumulators.clear(whole);
    const bool hasValues = mayUseStacks && m_grid && m_accumulators.areSmall() &&
                           m_stacks.addUp(window.key, window.span, slices, m_accumulators, whole);
    if (!hasValues || m_accumulators.tracksMembers()) {
        auto slice = slices.lower_bound(toMicros(window.span.start));
        if (!m_grid && m_policy.trigger.accumulation == Accumulation::Discarding)
            std::advance(slice, std::max<std::int64_t>(std::ssize(slices) - window.unreported(), 0));
        for (const auto end = slices.end(); slice != end && slice->first < toMicros(window.span.end); ++slice) {
            if (gathered != kNoAccumulator)
                m_accumulators.mergeSummary(whole, slice->second.content);
            else if (!hasValues)
                m_accumulators.mergeValues(whole, slice->second.content);
            m_accumulators.mergeMembers(whole, slice->second.content);
            ++m_effort;
        }
    }
    if (m_accumulators.keepsValues() && gathered == kNoAccumulator)
        m_effort += m_accumulators.count(whole) / kValuesPerEffort;
    if (m_grid)
        window.events = m_accumulators.count(whole);
    return whole;
}

/// Gives a window its own copy of its slices' kept values, once copying them for each late event would cost more.
/// From then on `add` keeps the copy up to date, since it sees every event of a window that is past its end.
void WindowOperator::gather(const Window& window) {
    constexpr std::uint32_t kFewFirings = 4;
    constexpr std::int64_t kFewEvents = 32;
    if (!m_accumulators.keepsValues() || !m_usesSlices || m_traits.overlap == 1 || window.pane < kFewFirings ||
        window.events < kFewEvents || m_gathered.contains(window.serial))
        return;
    const AccumulatorId gathered = m_gathered[window.serial] = m_accumulators.create();
    const Slices& slices = m_windows.stateOf(window.key).slices;
    for (auto slice = slices.lower_bound(toMicros(window.span.start));
         slice != slices.end() && slice->first < toMicros(window.span.end); ++slice)
        m_accumulators.mergeKept(gathered, slice->second.content);
}

AccumulatorId WindowOperator::gatheredFor(const Window& window) const {
    const auto entry = m_gathered.empty() ? m_gathered.end() : m_gathered.find(window.serial);
    return entry != m_gathered.end() ? entry->second : kNoAccumulator;
}

} // namespace tidemark
