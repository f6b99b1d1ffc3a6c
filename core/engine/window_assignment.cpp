#include "engine/window_operator.h"

namespace tidemark {

Fate WindowOperator::place(const Event& event, std::span<const Cell> cells, TaskId task, const Moment& moment) {
    if (outlines(event, task, moment.watermarks.of(task)))
        return Fate::OnTime;
    KeyTally& key = m_windows.tally(event.key);
    ++key.events;
    key.task = task;
    if (m_outline && m_outline->has(event.key)) {
        const Fate fate = assign({event, cells, moment, key, task, moment.watermarks.of(task), true});
        key.lost += isLost(fate) ? 1 : 0;
        return fate;
    }
    const Arrival arrival{event, cells, moment, key, task, moment.watermarks.of(task)};
    if (m_usesSlices ? addToOpenSlice(arrival) : addToNewestWindow(arrival))
        return Fate::OnTime;
    const Fate fate = assign(arrival);
    key.lost += isLost(fate) ? 1 : 0;
    m_windows.dropEmptyState(key);
    return fate;
}

/// A short way for the usual event, whose only window is the newest of its key, and is open.
bool WindowOperator::addToNewestWindow(const Arrival& arrival) {
    if (arrival.key.newest == kNoWindow || m_traits.length == kZeroDuration || m_traits.overlap > 1)
        return false;
    Window& window = m_windows[arrival.key.newest];
    const Timestamp time = arrival.event.time;
    if (!window.span.contains(time) || window.isPastEnd)
        return false;
    if (m_traits.merges) {
        const Timestamp ownEnd = plus(time, m_traits.length);
        if (ownEnd <= arrival.watermark || m_reactsToEvents || window.pane > 0)
            return false;
        window.span.end = fromMicros(std::max(toMicros(window.span.end), toMicros(ownEnd)));
    }
    add(arrival.key.newest, arrival);
    return true;
}

[[gnu::noinline]] Fate WindowOperator::assign(const Arrival& arrival) {
    if (!m_firstEvent)
        alignTo(arrival.event.time);
    if (arrival.task == kNoTask)
        return refuse(arrival, Refusal::NullKey, kMinusInfinity);
    if (arrival.task >= m_tasks.size())
        m_tasks.resize(arrival.task + std::size_t{1});
    if (m_grid)
        return assignToGrid(arrival);
    if (m_traits.merges)
        return arrival.isOutlined ? assignToOutlinedSession(arrival) : assignToSession(arrival);
    if (m_traits.eventsPerFiring > 0)
        return assignToCounting(arrival);
    add(endlessWindow(arrival), arrival);
    return Fate::OnTime;
}

void WindowOperator::alignTo(Timestamp firstEvent) {
    m_firstEvent = firstEvent;
    if (m_policy.window.isAligned())
        m_grid.emplace(m_policy.window, firstEvent);
}

void WindowOperator::add(WindowId id, const Arrival& arrival) {
    Window& window = m_windows[id];
    if (window.content != kNoAccumulator)
        m_accumulators.add(window.content, arrival.moment.seq, arrival.event.time, arrival.cells);
    else if (const AccumulatorId gathered = gatheredFor(window); gathered != kNoAccumulator)
        m_accumulators.addKept(gathered, arrival.cells);
    ++window.events;
    if (window.isPastEnd || m_reactsToEvents)
        react(id, arrival.moment);
}

Fate WindowOperator::refuse(const Arrival& arrival, Refusal refusal, Timestamp threshold) {
    const std::uint32_t refusals = refusal == Refusal::WindowClosed ? 1 : 0;
    arrival.moment.sink.lost({arrival.moment.seq,
                              Fate::Dropped,
                              {arrival.watermark, threshold, threshold, refusals, arrival.task, refusal}});
    return Fate::Dropped;
}

Fate WindowOperator::refuseFrom(const Arrival& arrival, const WindowGrid::Range& refusing, Fate fate) {
    Loss loss{arrival.moment.seq,
              fate,
              {.watermark = arrival.watermark,
               .firstThreshold = m_rules.closingOf(m_grid->window(refusing.first)),
               .lastThreshold = m_rules.closingOf(m_grid->window(refusing.last)),
               .refusals = static_cast<std::uint32_t>(refusing.last - refusing.first + 1),
               .task = arrival.task}};
    for (std::int64_t index = refusing.first; fate == Fate::Partial && index <= refusing.last; ++index)
        loss.windows.push_back(m_grid->window(index));
    arrival.moment.sink.lost(loss);
    return fate;
}

// Windows on a grid

bool WindowOperator::addToOpenSlice(const Arrival& arrival) {
    KeyState& key = m_windows.stateOf(arrival.key);
    const Timestamp time = arrival.event.time;
    // Which of the two it is cannot be foreseen, so that is not a branch.
    const KeyState::RecentSlice& recent = key.recent[static_cast<std::size_t>(time < key.recent[0].start)];
    const Slice* slice = &recent.slice;
    if (time < recent.start || time >= slice->end) {
        if (time >= key.recent[0].slice.end)
            return false;
        const auto next = key.slices.upper_bound(toMicros(time));
        if (next == key.slices.begin() || time >= std::prev(next)->second.end)
            return false;
        slice = &key.remember(fromMicros(std::prev(next)->first), std::prev(next)->second);
    }
    if (arrival.watermark >= slice->openUntil)
        return false;
    m_accumulators.add(slice->content, arrival.moment.seq, time, arrival.cells);
    return true;
}

const WindowOperator::GridPlace* WindowOperator::placeOnGrid(Timestamp time) {
    for (const GridPlace& place : m_recentPlaces) {
        if (place.slice.contains(time))
            return &place;
    }
    const WindowGrid::Range windows = m_grid->windowsAt(time);
    if (windows.empty())
        return nullptr;
    const GridPlace found{m_grid->sliceOf(windows), windows, m_grid->window(windows.first).end};

    std::shift_right(m_recentPlaces.begin(), m_recentPlaces.end(), 1);
    return &(m_recentPlaces.front() = found);
}

Fate WindowOperator::assignToGrid(const Arrival& arrival) {
    const Timestamp watermark = arrival.watermark;
    const GridPlace* place = placeOnGrid(arrival.event.time);
    if (place == nullptr) {
        // Such an event is judged as if it had a window of one instant.
        const Timestamp threshold = m_rules.closingOf({arrival.event.time, plus(arrival.event.time, Duration(1))});
        return m_rules.refusesBetweenWindows && threshold <= watermark
                   ? refuse(arrival, Refusal::BetweenWindows, threshold)
                   : Fate::Unassigned;
    }
    const WindowGrid::Range all = place->windows;
    m_effort += all.last - all.first;
    WindowGrid::Range taking = all;
    WindowGrid::Range pastEnd{all.first, all.first - 1};
    if (place->openUntil <= watermark) {
        if (m_rules.closingOf(m_grid->window(all.last)) <= watermark)
            return refuseFrom(arrival, all, Fate::Dropped);
        while (m_rules.closingOf(m_grid->window(taking.first)) <= watermark)
            ++taking.first;
        pastEnd = {taking.first, taking.first - 1};
        while (pastEnd.last < taking.last && m_grid->window(pastEnd.last + 1).end <= watermark)
            ++pastEnd.last;
    }
    if (arrival.isOutlined) {
        m_outline->addToGrid(arrival.event.key, place->slice, taking, pastEnd.last + 1);
    } else if (m_usesSlices) {
        // An open window that is made of slices has nothing to do but exist.
        const WindowGrid::Range fresh = addToSlice(arrival, *place);
        addToGridWindows(arrival, pastEnd);
        for (std::int64_t index = std::max(fresh.first, pastEnd.last + 1); index <= fresh.last; ++index)
            open(arrival, index, m_grid->window(index));
    } else {
        addToGridWindows(arrival, taking);
    }

    if (taking.first != all.first)
        return refuseFrom(arrival, {all.first, taking.first - 1}, Fate::Partial);
    return pastEnd.empty() ? Fate::OnTime : Fate::Late;
}

/// Returns those of the windows that had no slice before.
WindowGrid::Range WindowOperator::addToSlice(const Arrival& arrival, const GridPlace& place) {
    KeyState& key = m_windows.stateOf(arrival.key);
    const auto& [span, range, openUntil] = place;
    const auto entry = key.slices.try_emplace(key.slices.end(), toMicros(span.start));
    Slice& slice = entry->second;
    WindowGrid::Range fresh;
    if (slice.content == kNoAccumulator) {
        slice = {span.end, openUntil, m_accumulators.create()};
        fresh = range;
        if (entry != key.slices.begin())
            fresh.first = std::max(range.first, m_grid->lastStartingBy(fromMicros(std::prev(entry)->first)) + 1);
        if (const auto next = std::next(entry); next != key.slices.end())
            fresh.last = std::min(range.last, m_grid->windowsAt(fromMicros(next->first)).first - 1);
    }
    m_accumulators.add(slice.content, arrival.moment.seq, arrival.event.time, arrival.cells);
    m_stacks.follow(arrival.event.key, arrival.moment.seq, arrival.event.time, arrival.cells, m_accumulators);
    key.remember(span.start, slice);
    return fresh;
}

void WindowOperator::addToGridWindows(const Arrival& arrival, const WindowGrid::Range& range) {
    if (range.empty())
        return;
    if (!arrival.key.hasWindows() && range.first == range.last) {
        add(open(arrival, range.first, m_grid->window(range.first)), arrival);
        return;
    }
    KeyState& key = m_windows.stateOf(arrival.key);
    auto existing = key.windows.lower_bound(range.first);
    for (std::int64_t index = range.first; index <= range.last; ++index, ++existing) {
        if (existing == key.windows.end() || existing->first != index) {
            open(arrival, index, m_grid->window(index));
            existing = key.windows.find(index);
        }
        add(existing->second, arrival);
    }
}

// Sessions

/// The latest first. Sessions are at least a gap long and never touch, so an event can reach at most two.
absl::InlinedVector<WindowId, 2> WindowOperator::sessionsTouching(const TimeSpan& own, KeyTally& key) {
    absl::InlinedVector<WindowId, 2> touched;
    // Most events are near their key's newest session.
    const TimeSpan newest = key.hasWindows() ? m_windows[key.newest].span : TimeSpan();
    if (!key.hasState() || newest.start <= own.start) {
        if (key.hasWindows() && newest.start <= own.end && newest.end >= own.start)
            touched.push_back(key.newest);
        return touched;
    }
    const auto& sessions = m_windows.stateOf(key).windows;
    for (auto next = sessions.upper_bound(toMicros(own.end)); next != sessions.begin();) {
        const WindowId id = (--next)->second;
        if (m_windows[id].span.end < own.start)
            break;
        touched.push_back(id);
        if (m_windows[id].span.start <= own.start)
            break;
    }
    return touched;
}

Fate WindowOperator::assignToSession(const Arrival& arrival) {
    const Timestamp watermark = minus(arrival.watermark, m_rules.sessionLeeway);
    const TimeSpan own{arrival.event.time, plus(arrival.event.time, m_traits.length)};

    const auto touched = sessionsTouching(own, arrival.key);
    TimeSpan merged = own;
    for (const WindowId id : touched)
        merged = {std::min(merged.start, m_windows[id].span.start), std::max(merged.end, m_windows[id].span.end)};
    if (isSessionClosed(own, merged, arrival))
        return Fate::Dropped;

    WindowId id = 0;
    if (touched.empty()) {
        id = open({arrival.event, arrival.cells, arrival.moment, arrival.key, arrival.task, watermark},
                  toMicros(own.start), own);
    } else {
        id = touched.size() == 1 ? touched[0] : mergeSessions(touched[1], touched[0], arrival.moment);
        if (merged != m_windows[id].span)
            resizeSession(id, merged, watermark);
        else if (m_rules.updatesInstantSessions && merged == own)
            m_standing.erase(id);
    }
    add(id, arrival);
    if (merged.end <= watermark)
        return Fate::Late;
    // Only the leeway let it in, so it is due already.
    if (merged.end <= arrival.watermark)
        passWatermark(arrival.task, arrival.moment, Cause::Watermark);
    return Fate::OnTime;
}

/// If so, it refuses the event.
bool WindowOperator::isSessionClosed(const TimeSpan& own, const TimeSpan& merged, const Arrival& arrival) {
    const Timestamp closing =
        plus(m_rules.closingOf(m_rules.judgesSessionsUnmerged ? own : merged), m_rules.sessionLeeway);
    if (closing <= arrival.watermark)
        refuse(arrival, Refusal::WindowClosed, closing);
    return closing <= arrival.watermark;
}

Fate WindowOperator::assignToOutlinedSession(const Arrival& arrival) {
    const TimeSpan own{arrival.event.time, plus(arrival.event.time, m_traits.length)};
    const TimeSpan merged = m_outline->mergedWith(arrival.event.key, own, arrival.watermark, m_rules);
    if (isSessionClosed(own, merged, arrival))
        return Fate::Dropped;
    m_outline->addSession(arrival.event.key, merged, arrival.watermark);
    return merged.end <= arrival.watermark ? Fate::Late : Fate::OnTime;
}

WindowId WindowOperator::mergeSessions(WindowId first, WindowId second, const Moment& moment) {
    moment.sink.merged({moment.seq, m_windows[first].key, m_windows[first].span, m_windows[second].span});
    // The larger one stays, so that no value is copied more than a logarithmic number of times.
    const bool firstStays = m_windows[first].events >= m_windows[second].events;
    const WindowId keptId = firstStays ? first : second;
    const WindowId goneId = firstStays ? second : first;
    Window& kept = m_windows[keptId];
    const Window& gone = m_windows[goneId];

    m_accumulators.merge(kept.content, gone.content);
    kept.events += gone.events;
    kept.reported += gone.reported;
    kept.openedBy = std::min(kept.openedBy, gone.openedBy);
    if (gone.delayDue < kept.delayDue) {
        kept.delayDue = gone.delayDue;
        m_delayTimers.set(kept.delayDue, keptId, kept);
    }
    inheritResults(keptId, first, second);
    close(goneId);
    return keptId;
}

void WindowOperator::resizeSession(WindowId id, TimeSpan span, Timestamp watermark) {
    m_windows.moveTo(id, toMicros(span.start));
    Window& window = m_windows[id];
    window.span = span;
    window.pane = 0;
    if (window.isPastEnd) {
        schedule(id, watermark);
        m_openCount += isOpen(window) ? 1 : 0;
    }
}

// Counting and global windows

WindowId WindowOperator::endlessWindow(const Arrival& arrival) {
    if (arrival.key.newest == kNoWindow)
        return open(arrival, 0, TimeSpan());
    Window& window = m_windows[arrival.key.newest];
    if (window.openedBy == 0)
        window.openedBy = arrival.moment.seq;
    return arrival.key.newest;
}

Fate WindowOperator::assignToCounting(const Arrival& arrival) {
    const Moment& moment = arrival.moment;
    const WindowId id = endlessWindow(arrival);
    Window& window = m_windows[id];
    if (window.events == 0) {
        window.openedBy = moment.seq;
        ++m_openCount;
    }
    if (m_usesSlices) {
        KeyState& key = m_windows.stateOf(arrival.key);
        const AccumulatorId content = m_accumulators.create();
        m_accumulators.add(content, moment.seq, arrival.event.time, arrival.cells);
        key.slices.emplace_hint(key.slices.end(), moment.seq, Slice{.content = content});
        if (std::ssize(key.slices) > m_policy.window.count)
            releaseSlicesBefore(window.key, key.slices.begin()->first + 1);
        window.openedBy = key.slices.begin()->first;
    } else {
        m_accumulators.add(window.content, moment.seq, arrival.event.time, arrival.cells);
    }

    if (++window.events == m_traits.eventsPerFiring) {
        fire(id, moment, Timing::OnTime, Cause::Count);
        restartCounting(id, true);
    } else {
        react(id, moment);
    }
    return Fate::OnTime;
}

} // namespace tidemark
