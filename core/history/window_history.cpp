#include "history/window_history.h"

#include "history/result_set.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostPanes = 200;

/// Calls `visit` for each of the key's firings that overlap `range`, oldest first, until it returns false.
template <typename Visitor>
void forEachFiring(const RunView& view, KeyId key, const TimeSpan& range, Visitor visit) {
    const std::vector<FiringId>& all = view.run.firingsOf(key);
    for (const FiringRange& near : firingsNear(view, range)) {
        for (auto id = std::ranges::lower_bound(all, near.begin); id != all.end() && *id < near.end; ++id) {
            if (extentOf(view.log().firings()[*id]).overlaps(range) && !visit(*id))
                return;
        }
    }
}

std::vector<WindowId> heldWindows(const RunView& view, KeyId key, const TimeSpan& range) {
    const WindowStore& store = view.engine.windows();
    std::vector<WindowId> ids;
    for (const WindowId id : store.windowsOf(key)) {
        const Window& window = store[id];
        const bool isEmpty = window.span.isEndless() && (window.events == 0 || window.openedBy == 0);
        if (!isEmpty && window.span.overlaps(range))
            ids.push_back(id);
    }
    return ids;
}

/// Puts a key's windows together: first those that the engine holds, then their past and the closed ones.
class WindowCollector {
public:
    /// It keeps one window in `stride`.
    WindowCollector(const RunView& view, std::size_t stride) : m_view(view), m_stride(stride) {}

    void addHeld(WindowId id) {
        const Window& window = m_view.engine.windows()[id];
        const std::size_t number = m_windowCount++;
        for (const FiringId firing : m_view.engine.lastFirings(id))
            m_chains.expect(firing, number);
        if (number % m_stride != 0)
            return;
        Firing now = m_view.engine.peek(id);
        WindowRecord& record = start(now, {now.count, std::move(now.values)});
        record.state = WindowState::Open;
        record.fill = window.events;
    }

    /// Newest first.
    void addFiring(FiringId id) {
        const FiringFacts& firing = m_view.log().firings()[id];
        const std::size_t number = m_chains.meet(m_view.log(), id, m_windowCount);
        const bool isNew = number == m_windowCount;
        m_windowCount += isNew ? 1 : 0;
        if (number % m_stride != 0)
            return;
        if (isNew) {
            WindowRecord& closed = start(firing, m_view.log().result(id));
            closed.ended = closed.closed = positionOf(firing);
        }
        WindowRecord& record = m_records[number / m_stride];
        // A window without bounds reaches as far as its events, and a discarding pane takes some of those away.
        if (firing.window.isEndless())
            record.extent = {std::min(record.extent.start, extentOf(firing).start),
                             std::max(record.extent.end, extentOf(firing).end)};
        if (record.panes.size() < kMostPanes)
            record.panes.push_back({id, positionOf(firing), firing.timing, extentOf(firing), firing.isOnlyAtEnd});
        else
            ++record.earlierPanes;
    }

    std::vector<WindowRecord> take() { return std::move(m_records); }

private:
    WindowRecord& start(const FiringFacts& facts, WindowValues result) {
        return m_records.emplace_back(WindowRecord{.key = facts.key,
                                                   .keyText = m_view.journal.names().keyText(facts.key),
                                                   .task = m_view.engine.taskOf(facts.key),
                                                   .extent = extentOf(facts),
                                                   .openedBy = facts.openedBy,
                                                   .count = result.count,
                                                   .values = std::move(result.values)});
    }

    const RunView& m_view;
    std::size_t m_stride;
    std::size_t m_windowCount = 0;
    FiringChains m_chains;
    std::vector<WindowRecord> m_records;
};

} // namespace

std::vector<FiringRange> firingsNear(const RunView& view, const TimeSpan& range) {
    const SharedLog<TimeSpan>& blocks = view.log().firingBlocks();
    const FiringId last = view.firingEnd();
    std::vector<FiringRange> ranges;
    for (FiringId begin = view.log().firstFiring(), end = 0; begin < last; begin = end) {
        const std::int64_t block = begin / DecisionLog::kBlockSize;
        end = std::min(last, (block + 1) * DecisionLog::kBlockSize);
        if (!blocks[block].overlaps(range))
            continue;
        if (!ranges.empty() && ranges.back().end == begin)
            ranges.back().end = end;
        else
            ranges.push_back({begin, end});
    }
    return ranges;
}

std::vector<FiringId> firingsOfKey(const RunView& view, KeyId key, const TimeSpan& range) {
    std::vector<FiringId> found;
    forEachFiring(view, key, range, [&](FiringId id) {
        found.push_back(id);
        return true;
    });
    return found;
}

bool hasWindowIn(const RunView& view, KeyId key, const TimeSpan& range) {
    bool hasFired = false;
    forEachFiring(view, key, range, [&](FiringId) { return !(hasFired = true); });
    return hasFired || !heldWindows(view, key, range).empty();
}

std::vector<WindowRecord> windowsOfKey(const RunView& view, KeyId key, const TimeSpan& range, std::size_t limit) {
    const std::vector<WindowId> held = heldWindows(view, key, range);
    const std::vector<FiringId> firings = firingsOfKey(view, key, range);
    const auto firstFirings =
        std::ranges::count(firings, kNoFiring, [&](FiringId id) { return view.log().firings()[id].follows; });
    WindowCollector collector(view, (held.size() + static_cast<std::size_t>(firstFirings)) / (limit + 1) + 1);
    std::ranges::for_each(held, [&](WindowId id) { collector.addHeld(id); });
    std::for_each(firings.rbegin(), firings.rend(), [&](FiringId id) { collector.addFiring(id); });

    std::vector<WindowRecord> records = collector.take();
    std::erase_if(records, [&](const WindowRecord& record) { return !record.extent.overlaps(range); });
    const bool isTimed = view.policy().window.isTimed();
    for (WindowRecord& record : records) {
        std::ranges::reverse(record.panes);
        record.opened = view.arrivalOf(record.openedBy);
        if (isTimed)
            traceWatermark(view, record);
        record.isIncomplete =
            view.run.recordsMissed() > 0 && (!isTimed || record.extent.start <= view.run.missedUntil());
    }
    std::ranges::stable_sort(records, {}, &WindowRecord::extent);
    return records;
}

void traceWatermark(const RunView& view, WindowRecord& window) {
    window.ended = view.whenWatermarkReached(window.task, window.extent.end, window.openedBy);
    window.closed = view.whenWatermarkReached(window.task, view.rules().closingOf(window.extent), window.openedBy);
    if (window.closed)
        window.closed = std::max(*window.closed, window.opened);
    window.state = window.closed ? WindowState::Closed : window.ended ? WindowState::Fired : WindowState::Open;
}

std::optional<WindowRecord> findWindow(const RunView& view, const WindowRef& wanted) {
    constexpr std::size_t kUnsampled = 1'000'000;
    const bool isAligned = view.policy().window.isAligned();
    // Overlapping windows are all found again, so only the instant at one end is asked for.
    const TimeSpan range =
        isAligned ? TimeSpan{minus(wanted.extent.end, Duration(1)), wanted.extent.end} : wanted.extent;
    const auto isOver = [&](const WindowRecord& window) {
        return window.closed && window.closed->seq < wanted.aliveAt;
    };
    const auto closing = [](const WindowRecord& window) {
        return window.closed.value_or(Position{Replay::kUnlimited});
    };
    std::optional<WindowRecord> found;
    for (WindowRecord& record : windowsOfKey(view, wanted.key, range, kUnsampled)) {
        if (isAligned ? record.extent != wanted.extent : isOver(record))
            continue;
        if (!found || std::pair(isOver(record), closing(record)) < std::pair(isOver(*found), closing(*found)))
            found = std::move(record);
    }
    if (!found || !view.windowTraits().merges || found->extent == range)
        return found;
    // The firings of the sessions that merged into it may lie outside the range that was asked for.
    for (WindowRecord& whole : windowsOfKey(view, wanted.key, found->extent, kUnsampled)) {
        if (whole.openedBy == found->openedBy)
            return std::move(whole);
    }
    return found;
}

WindowRef referTo(const WindowRecord& window, Position now) {
    return {window.key, window.extent, window.closed.value_or(now).seq, window.keyText};
}

WindowRef referTo(const FiringFacts& firing, const Names& names) {
    return {firing.key, extentOf(firing), firing.after, names.keyText(firing.key)};
}

} // namespace tidemark
