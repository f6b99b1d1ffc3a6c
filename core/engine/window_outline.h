#pragma once

#include "engine/published_watermarks.h"
#include "engine/rules.h"
#include "engine/window_grid.h"
#include "engine/window_store.h"

#include <absl/container/inlined_vector.h>

namespace tidemark {

/// For a key whose results nobody is looking at, it keeps only which windows there are. That is enough to judge the
/// key's events and to count its firings. It needs no timers, since the watermark says afterwards what has fired.
class WindowOutline {
public:
    /// Only the watermark and late events may fire a window, and the watermark must not depend on the windows.
    static bool suits(const Policy& policy, const Rules& rules, std::size_t inputCount);

    /// The keys that are left to the window operator.
    explicit WindowOutline(const std::vector<KeyId>& detailed);

    /// A short way for the usual event, which is on time and opens no window. `gap` is that of sessions, or else zero.
    bool absorbs(KeyId key, Timestamp time, Timestamp watermark, Duration gap) {
        if (key >= m_recent.size() || !m_recent[key].contains(time) || time < watermark)
            return false;
        m_recent[key].end = fromMicros(std::max(toMicros(m_recent[key].end), toMicros(plus(time, gap))));
        return true;
    }
    bool has(KeyId key) const { return !std::ranges::binary_search(m_detailed, key); }

    /// The event is in `slice`. It went into the windows of `taking`, of which those before `firstOpen` were past their
    /// end.
    void addToGrid(KeyId key, const TimeSpan& slice, const WindowGrid::Range& taking, std::int64_t firstOpen);

    /// The session that `own` makes with those that it touches.
    TimeSpan mergedWith(KeyId key, const TimeSpan& own, Timestamp watermark, const Rules& rules);
    void addSession(KeyId key, const TimeSpan& merged, Timestamp watermark);

    /// Adds the firings and the open windows of its keys.
    void addTo(Counts& counts, const std::vector<KeyTally>& keys, const PublishedWatermarks& watermarks,
               const std::optional<WindowGrid>& grid) const;
    /// How many windows were opened, which is the most that can have been held at once.
    std::int64_t opened() const { return m_openedEarly + m_lateFirings; }

private:
    /// Windows on the grid from `first` up to `end`, by their numbers, or one session, by its bounds in microseconds.
    struct Stretch {
        std::int64_t first;
        std::int64_t end;
    };
    /// Ascending, and apart.
    using Stretches = absl::InlinedVector<Stretch, 3>;

    Stretches& stretchesOf(KeyId key);
    std::int64_t endingAfter(KeyId key, Timestamp time, const std::optional<WindowGrid>& grid) const;

    std::vector<KeyId> m_detailed;
    /// By key: times whose windows all exist, or the newest session, which may have grown here only.
    std::vector<TimeSpan> m_recent;
    std::vector<Stretches> m_stretches;
    /// The windows that were opened before their end, and were not merged into others. Each fires once on time.
    std::int64_t m_openedEarly = 0;
    std::int64_t m_lateFirings = 0;
};

} // namespace tidemark
