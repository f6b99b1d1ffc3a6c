#include "engine/window_outline.h"

#include <ranges>

namespace tidemark {

bool WindowOutline::suits(const Policy& policy, const Rules& rules, std::size_t inputCount) {
    const WatermarkSettings& watermark = policy.watermark;
    const bool followsClock = policy.time == TimeDomain::Processing ||
                              (watermark.idleTimeout > kZeroDuration && watermark.idleMode == IdleMode::Advance);
    const bool firesOnClosing = policy.trigger.late == LateFiring::OnClose && rules.lateness() > kZeroDuration;
    // An input that ends before the others marks some late firings as owed to the end.
    const bool endsInParts = inputCount > 1 && policy.onEnd == OnEnd::Flush;
    return !policy.job && policy.window.isTimed() && rules.emission == EmissionRule::AtEnd &&
           !policy.trigger.firesEarly() && !followsClock && !firesOnClosing && !endsInParts &&
           policy.engine.restarts.empty() && (!policy.window.traits().merges || rules.sessionLeeway == kZeroDuration);
}

WindowOutline::WindowOutline(const std::vector<KeyId>& detailed) : m_detailed(detailed) {
    std::ranges::sort(m_detailed);
}

WindowOutline::Stretches& WindowOutline::stretchesOf(KeyId key) {
    if (key >= m_stretches.size()) {
        m_stretches.resize(key + std::size_t{1});
        m_recent.resize(m_stretches.size(), {kMinusInfinity, kMinusInfinity});
    }
    return m_stretches[key];
}

void WindowOutline::addToGrid(KeyId key, const TimeSpan& slice, const WindowGrid::Range& taking,
                              std::int64_t firstOpen) {
    m_lateFirings += firstOpen - taking.first;
    Stretch added{firstOpen, taking.last + 1};
    if (added.first == added.end)
        return;
    Stretches& stretches = stretchesOf(key);
    auto* end = stretches.end();
    while (end != stretches.begin() && end[-1].first > added.end)
        --end;
    auto* first = end;
    m_openedEarly += added.end - added.first;
    for (; first != stretches.begin() && first[-1].end >= firstOpen; --first) {
        m_openedEarly -= std::min(first[-1].end, taking.last + 1) - std::max(first[-1].first, firstOpen);
        added = {std::min(added.first, first[-1].first), std::max(added.end, first[-1].end)};
    }
    if (first == end) {
        stretches.insert(first, added);
    } else {
        *first = added;
        stretches.erase(first + 1, end);
    }
    TimeSpan& recent = m_recent[key];
    if (slice.start >= recent.end)
        recent = {slice.start == recent.end ? recent.start : slice.start, slice.end};
}

TimeSpan WindowOutline::mergedWith(KeyId key, const TimeSpan& own, Timestamp watermark, const Rules& rules) {
    Stretches& sessions = stretchesOf(key);
    if (!sessions.empty())
        sessions.back().end = toMicros(m_recent[key].end);
    const auto* unclosed = std::ranges::find_if(sessions, [&](const Stretch& session) {
        return rules.closingOf({{}, fromMicros(session.end)}) > watermark;
    });
    sessions.erase(sessions.begin(), unclosed);
    Stretch merged{toMicros(own.start), toMicros(own.end)};
    for (auto session = sessions.rbegin(); session != sessions.rend() && session->end >= toMicros(own.start);
         ++session) {
        if (session->first <= toMicros(own.end))
            merged = {std::min(merged.first, session->first), std::max(merged.end, session->end)};
    }
    return {fromMicros(merged.first), fromMicros(merged.end)};
}

void WindowOutline::addSession(KeyId key, const TimeSpan& merged, Timestamp watermark) {
    Stretches& sessions = m_stretches[key];
    auto* end = sessions.end();
    while (end != sessions.begin() && end[-1].first > toMicros(merged.end))
        --end;
    auto* first = end;
    // A part that the watermark had reached has fired already.
    for (; first != sessions.begin() && first[-1].first >= toMicros(merged.start); --first)
        m_openedEarly -= first[-1].end > toMicros(watermark) ? 1 : 0;
    ++(merged.end > watermark ? m_openedEarly : m_lateFirings);
    sessions.insert(sessions.erase(first, end), {toMicros(merged.start), toMicros(merged.end)});
    m_recent[key] = {fromMicros(sessions.back().first), fromMicros(sessions.back().end)};
}

std::int64_t WindowOutline::endingAfter(KeyId key, Timestamp time, const std::optional<WindowGrid>& grid) const {
    std::int64_t count = 0;
    const Stretches& stretches = m_stretches[key];
    for (auto stretch = stretches.rbegin(); stretch != stretches.rend(); ++stretch) {
        const auto hasEnded = [&](std::int64_t index) { return grid->window(index).end <= time; };
        const Timestamp end = grid                            ? grid->window(stretch->end - 1).end
                              : stretch == stretches.rbegin() ? m_recent[key].end
                                                              : fromMicros(stretch->end);
        if (end <= time)
            break;
        count += grid ? stretch->end -
                            *std::ranges::partition_point(std::views::iota(stretch->first, stretch->end), hasEnded)
                      : 1;
    }
    return count;
}

void WindowOutline::addTo(Counts& counts, const std::vector<KeyTally>& keys, const PublishedWatermarks& watermarks,
                          const std::optional<WindowGrid>& grid) const {
    std::int64_t open = 0;
    for (KeyId key = 0; key < m_stretches.size(); ++key) {
        if (m_stretches[key].empty())
            continue;
        const Timestamp watermark = watermarks.of(keys[key].task);
        open += endingAfter(key, watermark, grid);
        counts.firedAtEnd +=
            watermark == kPlusInfinity ? endingAfter(key, watermarks.ceilingOf(keys[key].task), grid) : 0;
    }
    counts.openWindows += open;
    counts.fired += m_openedEarly - open + m_lateFirings;
}

} // namespace tidemark
