#pragma once

#include "engine/accumulators.h"
#include "model/event.h"

#include <absl/container/btree_map.h>

#include <array>
#include <vector>

namespace tidemark {

using WindowId = std::uint32_t;
constexpr WindowId kNoWindow = ~WindowId{0};

/// A window that has not closed. A session keeps its id while its bounds move.
struct Window {
    TimeSpan span;
    /// Its place among its key's windows: its grid index, a session's start, or 0 if it is endless.
    std::int64_t place = 0;
    /// Tells it from earlier windows that had its id, and orders windows that are due together. 0 once it is freed.
    std::int64_t serial = 0;
    Seq openedBy = 0;
    /// How many events it holds. A counting window counts from its last restart. A window that is made of slices knows
    /// this only once they have been added up.
    std::int64_t events = 0;
    /// `events` at its last firing.
    std::int64_t reported = 0;
    Timestamp delayDue = kPlusInfinity;
    FiringId lastFiring = kNoFiring;
    /// None if it is made of its key's slices.
    AccumulatorId content = kNoAccumulator;
    /// Its discarding panes so far, if totals are kept.
    AccumulatorId total = kNoAccumulator;
    KeyId key = 0;
    TaskId task = 0;
    std::uint32_t pane = 0;
    bool isPastEnd = false;
    bool hasUnreportedLate = false;

    std::int64_t unreported() const { return events - reported; }
};

/// The events of one key that belong to exactly the same windows.
struct Slice {
    Timestamp end = kMinusInfinity;
    /// The end of the first of those windows: below this watermark, an event only has to be added.
    Timestamp openUntil = kMinusInfinity;
    AccumulatorId content = kNoAccumulator;
};

/// By start time. A sliding counting window has one per event, by `seq`.
using Slices = absl::btree_map<std::int64_t, Slice>;

/// What is kept of every key. It is small, since keys such as request ids are many and short-lived.
struct KeyTally {
    static constexpr std::uint32_t kNoState = ~std::uint32_t{0};

    std::int64_t events = 0;
    std::int64_t lost = 0;
    TaskId task = 0;
    /// Where the store has the key's `KeyState`.
    std::uint32_t state = kNoState;
    /// The last of its windows by place.
    WindowId newest = kNoWindow;

    bool hasWindows() const { return newest != kNoWindow; }
    bool hasState() const { return state != kNoState; }
};

/// What a key has from its first slice or its second window on, until it has no windows any more.
struct alignas(64) KeyState {
    struct RecentSlice {
        Timestamp start = kMinusInfinity;
        Slice slice;
    };

    /// Copies of the newest slice and of the older one that was used last, which spare most events the search.
    std::array<RecentSlice, 2> recent;
    absl::btree_map<std::int64_t, WindowId> windows;
    Slices slices;

    const Slice& remember(Timestamp start, const Slice& slice) {
        if (start > recent[0].start)
            recent[1] = recent[0];
        return (recent[start < recent[0].start ? 1 : 0] = {start, slice}).slice;
    }
};

/// Holds the windows, and finds them by key.
class WindowStore {
public:
    WindowId create(KeyId key, std::int64_t place, TimeSpan span, Seq openedBy);
    void free(WindowId id);
    void moveTo(WindowId id, std::int64_t place);

    Window& operator[](WindowId id) { return m_windows[id]; }
    const Window& operator[](WindowId id) const { return m_windows[id]; }
    KeyTally& tally(KeyId key) {
        if (key >= m_keys.size())
            m_keys.resize(key + std::size_t{1});
        return m_keys[key];
    }
    const std::vector<KeyTally>& keys() const { return m_keys; }
    /// Gives the key a state if it has none. That lasts until `dropEmptyState`, or until its last window is freed.
    KeyState& stateOf(KeyTally& key) { return m_states[key.hasState() ? key.state : addState(key)]; }
    KeyState& stateOf(KeyId key) { return stateOf(m_keys[key]); }
    void dropEmptyState(KeyTally& key);
    bool has(KeyId key) const { return key < m_keys.size() && m_keys[key].hasWindows(); }
    /// By place.
    std::vector<WindowId> windowsOf(KeyId key) const;
    /// Fetches what the key's next event will read. Its tally should have been fetched before.
    void prefetch(KeyId key, bool usesSlices) const {
        if (!has(key))
            return;
        if (usesSlices) {
            fetchEarly(m_states.data() + m_keys[key].state);
        } else {
            fetchEarly(&m_windows[m_keys[key].newest].span);
            fetchEarly(&m_windows[m_keys[key].newest].isPastEnd);
        }
    }
    std::size_t stateCount() const { return m_states.size(); }

    std::size_t size() const { return m_windows.size() - m_free.size(); }
    /// Indexed by id; freed slots have a `serial` of 0.
    const std::vector<Window>& places() const { return m_windows; }
    /// Every window, by end and then age.
    std::vector<WindowId> inOrder() const;

private:
    std::uint32_t addState(KeyTally& key);

    std::vector<Window> m_windows;
    std::vector<WindowId> m_free;
    std::vector<KeyTally> m_keys;
    std::vector<KeyState> m_states;
    std::vector<std::uint32_t> m_freeStates;
    std::int64_t m_lastSerial = 0;
};

} // namespace tidemark
