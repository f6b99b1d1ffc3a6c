#include "history/window_history.h"

#include <algorithm>
#include <map>

namespace tidemark {
namespace {

/// Oldest first.
std::vector<FiringId> firingsOfKey(const RunView& view, KeyId key, const TimeSpan& range, std::size_t limit) {
    const std::vector<FiringId>& all = view.run.firingsOf(key);
    std::vector<std::span<const FiringId>> candidates;
    std::size_t total = 0;
    for (const FiringRange& near : firingsNear(view, range)) {
        candidates.emplace_back(std::ranges::lower_bound(all, near.begin), std::ranges::lower_bound(all, near.end));
        total += candidates.back().size();
    }
    // A block of firings reaches beyond the range, so more than `limit` may have to be read to find a few.
    const std::size_t stride = total <= limit + 2 * DecisionLog::kBlockSize ? 1 : total / limit + 1;
    std::vector<FiringId> found;
    for (const std::span<const FiringId> ids : candidates) {
        for (std::size_t index = 0; index < ids.size(); index += stride) {
            if (extentOf(view.log().firings()[ids[index]]).overlaps(range))
                found.push_back(ids[index]);
        }
    }
    return found;
}

WindowRecord recordOf(const FiringFacts& facts, std::vector<Cell> values) {
    return {.key = facts.key,
            .extent = extentOf(facts),
            .openedBy = facts.openedBy,
            .count = facts.count,
            .values = std::move(values)};
}

std::vector<WindowRecord> heldWindows(const RunView& view, KeyId key, const TimeSpan& range, std::size_t limit) {
    const WindowStore& store = view.engine.windows();
    std::vector<WindowId> ids;
    if (key < store.keys().size()) {
        for (const auto& [place, id] : store.keys()[key].windows) {
            if (store[id].span.overlaps(range))
                ids.push_back(id);
        }
    }
    std::vector<WindowRecord> records;
    for (std::size_t index = 0; index < ids.size(); index += ids.size() / limit + 1) {
        const Window& window = store[ids[index]];
        Firing now = view.engine.peek(ids[index]);
        if (window.span.isEndless() && (window.events == 0 || now.count == 0))
            continue;
        records.push_back(recordOf(now, std::move(now.values)));
        records.back().state = WindowState::Open;
        records.back().fill = window.events;
    }
    return records;
}

/// Whether a counting or global window starts afresh after this firing.
bool isFinal(const Policy& policy, const FiringFacts& firing) {
    if (firing.cause == Cause::EndOfInput)
        return true;
    if (policy.window.type == WindowType::Global)
        return policy.trigger.accumulation == Accumulation::Discarding;
    return firing.timing == Timing::OnTime || firing.cause == Cause::Manual;
}

/// Adds each firing, newest first, to the window that it belongs to.
class WindowCollector {
public:
    WindowCollector(const RunView& view, std::vector<WindowRecord> held) : m_view(view), m_records(std::move(held)) {
        for (std::size_t index = 0; index < m_records.size(); ++index)
            m_byStart.emplace(m_records[index].extent.start, index);
    }

    void add(FiringId id) {
        const FiringFacts& firing = m_view.log().firings()[id];
        const Position when{firing.after, firing.at};
        WindowRecord* record = ownerOf(firing);
        if (record == nullptr) {
            if (m_view.policy().window.type == WindowType::Global && !m_records.empty())
                m_records.back().openedBy = std::min(firing.after + 1, m_view.position.seq);
            m_byStart.emplace(firing.window.start, m_records.size());
            record = &m_records.emplace_back(recordOf(firing, m_view.log().values(id)));
            record->ended = record->closed = when;
        }
        record->panes.push_back({id, when, firing.timing, extentOf(firing)});
    }

    std::vector<WindowRecord> take() { return std::move(m_records); }

private:
    WindowRecord* ownerOf(const FiringFacts& firing) {
        if (firing.window.isEndless())
            return m_records.empty() || isFinal(m_view.policy(), firing) ? nullptr : &m_records.back();
        auto candidate = m_byStart.upper_bound(firing.window.start);
        if (candidate == m_byStart.begin())
            return nullptr;
        WindowRecord& record = m_records[(--candidate)->second];
        const bool isSession = m_view.policy().window.type == WindowType::Session;
        const bool hasMergedIn =
            isSession && record.extent.end >= firing.window.end && record.openedBy <= firing.openedBy;
        return record.extent == firing.window || hasMergedIn ? &record : nullptr;
    }

    const RunView& m_view;
    std::vector<WindowRecord> m_records;
    std::map<Timestamp, std::size_t> m_byStart;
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

std::vector<WindowRecord> windowsOfKey(const RunView& view, KeyId key, const TimeSpan& range, std::size_t limit) {
    WindowCollector collector(view, heldWindows(view, key, range, limit));
    const std::vector<FiringId> firings = firingsOfKey(view, key, range, limit);
    std::for_each(firings.rbegin(), firings.rend(), [&](FiringId id) { collector.add(id); });

    std::vector<WindowRecord> records = collector.take();
    std::erase_if(records, [&](const WindowRecord& record) { return !record.extent.overlaps(range); });
    for (WindowRecord& record : records) {
        std::ranges::reverse(record.panes);
        record.opened = view.arrivalOf(record.openedBy);
        if (view.policy().window.isTimed())
            traceWatermark(view, record);
        record.isIncomplete = view.run.recordsMissed() > 0 &&
                              (!view.policy().window.isTimed() || record.extent.start <= view.run.missedUntil());
    }
    std::ranges::stable_sort(records, {}, [](const WindowRecord& record) { return record.extent.start; });
    return records;
}

void traceWatermark(const RunView& view, WindowRecord& window) {
    window.ended = view.whenWatermarkReached(window.extent.end);
    window.closed = view.whenWatermarkReached(plus(window.extent.end, view.lateness()));
    window.state = window.closed ? WindowState::Closed : window.ended ? WindowState::Fired : WindowState::Open;
}

std::optional<WindowRecord> findWindow(const RunView& view, const WindowRef& wanted) {
    constexpr std::size_t kUnsampled = 100'000;
    const WindowSettings& settings = view.policy().window;
    // Overlapping sliding windows are all found again, so only the instant at one end is asked for.
    const TimeSpan range =
        settings.isAligned() ? TimeSpan{wanted.extent.start, plus(wanted.extent.start, Duration(1))} : wanted.extent;
    std::optional<WindowRecord> found;
    for (WindowRecord& record : windowsOfKey(view, wanted.key, range, kUnsampled)) {
        if (settings.isAligned() ? record.extent != wanted.extent
                                 : record.closed && record.closed->seq < wanted.aliveAt)
            continue;
        const auto closing = [](const WindowRecord& window) {
            return window.closed.value_or(Position{Replay::kUnlimited});
        };
        if (!found || closing(record) < closing(*found))
            found = std::move(record);
    }
    return found;
}

WindowRef referTo(const WindowRecord& window, Position now) {
    return {window.key, window.extent, window.closed.value_or(now).seq};
}

WindowRef referTo(const FiringFacts& firing) {
    return {firing.key, extentOf(firing), firing.after};
}

} // namespace tidemark
