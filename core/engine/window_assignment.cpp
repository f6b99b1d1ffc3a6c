#include "engine/window_operator.h"

#include <absl/container/inlined_vector.h>

namespace tidemark {

Fate WindowOperator::place(const Event& event, std::span<const Cell> cells, const Moment& moment) {
    KeyState& key = m_windows.key(event.key);
    ++key.events;
    const Arrival arrival{event, cells, moment};
    if (m_usesSlices && addToOpenSlice(arrival, key))
        return Fate::OnTime;
    const Fate fate = assign(arrival, key);
    key.lost += isLost(fate) ? 1 : 0;
    return fate;
}

[[gnu::noinline]] Fate WindowOperator::assign(const Arrival& arrival, KeyState& key) {
    if (!m_firstEvent)
        alignTo(arrival.event.time);
    switch (m_policy.window.type) {
    case WindowType::Tumbling:
    case WindowType::Sliding:
        return assignToGrid(arrival, key);
    case WindowType::Session:
        return assignToSession(arrival, key);
    case WindowType::Counting:
        return assignToCounting(arrival, key);
    case WindowType::Global:
        add(endlessWindow(arrival, key), arrival);
        break;
    }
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
    ++window.events;
    if (window.isPastEnd || m_policy.trigger.firesEarly())
        react(id, arrival.moment);
}

Fate WindowOperator::refuse(const Moment& moment, const WindowGrid::Range& partly) {
    Loss loss{.seq = moment.seq, .fate = partly.empty() ? Fate::Dropped : Fate::Partial, .watermark = moment.watermark};
    for (std::int64_t index = partly.first; index <= partly.last; ++index)
        loss.windows.push_back(m_grid->window(index));
    moment.sink.lost(loss);
    return loss.fate;
}

// Tumbling and sliding windows

bool WindowOperator::addToOpenSlice(const Arrival& arrival, KeyState& key) {
    const Timestamp time = arrival.event.time;
    if (time < key.recentStart || time >= key.recent.end) {
        if (key.slices.empty() || !m_grid)
            return false;
        // Events are mostly recent, so the search starts from the newest slices.
        auto slice = std::prev(key.slices.end());
        if (slice->first > toMicros(time) && slice != key.slices.begin())
            --slice;
        if (slice->first > toMicros(time)) {
            slice = key.slices.upper_bound(toMicros(time));
            if (slice == key.slices.begin())
                return false;
            --slice;
        }
        if (time >= slice->second.end)
            return false;
        key.recentStart = fromMicros(slice->first);
        key.recent = slice->second;
    }
    if (arrival.moment.watermark >= key.recent.openUntil)
        return false;
    m_accumulators.add(key.recent.content, arrival.moment.seq, time, arrival.cells);
    return true;
}

Fate WindowOperator::assignToGrid(const Arrival& arrival, KeyState& key) {
    const Timestamp watermark = arrival.moment.watermark;
    const WindowGrid::Range all = m_grid->windowsAt(arrival.event.time);
    if (all.empty())
        return Fate::Unassigned;
    if (closingTime(m_grid->window(all.last)) <= watermark)
        return refuse(arrival.moment, {});

    WindowGrid::Range taking = all;
    while (closingTime(m_grid->window(taking.first)) <= watermark)
        ++taking.first;
    if (m_usesSlices) {
        // An open window that is made of slices has nothing to do but exist.
        WindowGrid::Range pastEnd{taking.first, taking.first - 1};
        while (pastEnd.last < taking.last && m_grid->window(pastEnd.last + 1).end <= watermark)
            ++pastEnd.last;
        const WindowGrid::Range fresh = addToSlice(arrival, key, all);
        addToGridWindows(arrival, key, pastEnd);
        for (std::int64_t index = std::max(fresh.first, pastEnd.last + 1); index <= fresh.last; ++index)
            open(arrival, index, m_grid->window(index));
    } else {
        addToGridWindows(arrival, key, taking);
    }

    if (taking.first != all.first)
        return refuse(arrival.moment, {all.first, taking.first - 1});
    return m_grid->window(all.first).end <= watermark ? Fate::Late : Fate::OnTime;
}

/// Returns those of the windows that had no slice before.
WindowGrid::Range WindowOperator::addToSlice(const Arrival& arrival, KeyState& key, const WindowGrid::Range& range) {
    const TimeSpan span = m_grid->sliceOf(range);
    const auto place = key.slices.try_emplace(key.slices.end(), toMicros(span.start));
    Slice& slice = place->second;
    WindowGrid::Range fresh;
    if (slice.content == kNoAccumulator) {
        slice = {span.end, m_grid->window(range.first).end, m_accumulators.create()};
        fresh = range;
        if (place != key.slices.begin())
            fresh.first = std::max(range.first, m_grid->lastStartingBy(fromMicros(std::prev(place)->first)) + 1);
        if (const auto next = std::next(place); next != key.slices.end())
            fresh.last = std::min(range.last, m_grid->windowsAt(fromMicros(next->first)).first - 1);
    }
    m_accumulators.add(slice.content, arrival.moment.seq, arrival.event.time, arrival.cells);
    key.recentStart = span.start;
    key.recent = slice;
    return fresh;
}

void WindowOperator::addToGridWindows(const Arrival& arrival, KeyState& key, const WindowGrid::Range& range) {
    if (range.empty())
        return;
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

Fate WindowOperator::assignToSession(const Arrival& arrival, KeyState& key) {
    const Timestamp watermark = arrival.moment.watermark;
    const TimeSpan own{arrival.event.time, plus(arrival.event.time, m_policy.window.gap)};

    // Sessions are at least a gap long and never touch, so an event can reach at most two.
    absl::InlinedVector<WindowId, 2> touched;
    TimeSpan merged = own;
    // Most events are near their key's newest session.
    const bool isNewest = key.windows.empty() || key.windows.rbegin()->first <= toMicros(own.end);
    for (auto next = isNewest ? key.windows.end() : key.windows.upper_bound(toMicros(own.end));
         next != key.windows.begin();) {
        const WindowId id = (--next)->second;
        const TimeSpan& span = m_windows[id].span;
        if (span.end < own.start)
            break;
        touched.push_back(id);
        merged = {std::min(merged.start, span.start), std::max(merged.end, span.end)};
        if (span.start <= own.start)
            break;
    }
    if (closingTime(merged) <= watermark)
        return refuse(arrival.moment, {});

    WindowId id = 0;
    if (touched.empty()) {
        id = open(arrival, toMicros(own.start), own);
    } else {
        id = touched.size() == 1 ? touched[0] : mergeSessions(touched[1], touched[0]);
        if (merged != m_windows[id].span)
            resizeSession(id, merged, watermark);
    }
    add(id, arrival);
    return merged.end <= watermark ? Fate::Late : Fate::OnTime;
}

WindowId WindowOperator::mergeSessions(WindowId first, WindowId second) {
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
    if (m_policy.trigger.accumulation == Accumulation::Retracting) {
        std::vector<Firing> standing = std::move(m_standing[first]);
        std::ranges::move(m_standing[second], std::back_inserter(standing));
        m_standing[keptId] = std::move(standing);
    }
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

WindowId WindowOperator::endlessWindow(const Arrival& arrival, KeyState& key) {
    return key.windows.empty() ? open(arrival, 0, TimeSpan()) : key.windows.begin()->second;
}

Fate WindowOperator::assignToCounting(const Arrival& arrival, KeyState& key) {
    const Moment& moment = arrival.moment;
    const WindowId id = endlessWindow(arrival, key);
    Window& window = m_windows[id];
    if (window.events == 0) {
        window.openedBy = moment.seq;
        ++m_openCount;
    }
    if (m_usesSlices) {
        const AccumulatorId content = m_accumulators.create();
        m_accumulators.add(content, moment.seq, arrival.event.time, arrival.cells);
        key.slices.emplace_hint(key.slices.end(), moment.seq, Slice{.content = content});
        if (std::ssize(key.slices) > m_policy.window.count)
            releaseSlicesBefore(key, key.slices.begin()->first + 1);
        window.openedBy = key.slices.begin()->first;
    } else {
        m_accumulators.add(window.content, moment.seq, arrival.event.time, arrival.cells);
    }

    if (++window.events == m_policy.window.countSlide) {
        fire(id, moment, Timing::OnTime, Cause::Count);
        restartCounting(id, true);
    } else {
        react(id, moment);
    }
    return Fate::OnTime;
}

} // namespace tidemark
