#pragma once

#include "engine/accumulators.h"
#include "engine/published_watermarks.h"
#include "engine/rules.h"
#include "engine/slice_stacks.h"
#include "engine/window_grid.h"
#include "engine/window_outline.h"
#include "engine/window_timers.h"
#include "model/decision.h"

#include <absl/container/flat_hash_map.h>

#include <optional>

namespace tidemark {

/// Where the run stands while the operator decides.
struct Moment {
    Timestamp now;
    /// The last record taken, or the one being placed.
    Seq seq;
    DecisionSink& sink;
    const PublishedWatermarks& watermarks;
};

struct EngineOptions {
    /// Firings list their records.
    bool trackMembers = false;
    /// Discarding firings also give the total of their window's panes.
    bool keepTotals = false;
    /// Nobody will read the firings' counts and values, so those that take long to add up are left out.
    bool skipValues = false;
    /// Only this key has windows. The events of the others move the watermark, and count as filtered.
    std::optional<KeyId> onlyKey;
    /// Only these keys have windows and results. The events of the others are judged, and their windows counted, by a
    /// `WindowOutline`, which must suit the policy.
    std::optional<std::vector<KeyId>> detailedKeys;
    /// For a run whose beginning has been forgotten: how many records came before, and what it was aligned to.
    Seq recordsBefore = 0;
    std::optional<Timestamp> firstEvent;
    std::optional<Timestamp> firstArrival;
};

/// Owns the life cycle of every kind of window, under every engine's rules. It is told the watermark, and never works
/// it out. window_assignment.cpp says which windows an event belongs to, window_operator.cpp opens and closes them, and
/// window_firing.cpp makes their results.
class WindowOperator {
public:
    WindowOperator(const Policy& policy, Rules rules, const EngineOptions& options);

    /// Takes the event as on time, if the outline can do so at a glance.
    bool outlines(const Event& event, TaskId task, Timestamp watermark) {
        if (!m_outline || task == kNoTask ||
            !m_outline->absorbs(event.key, event.time, watermark, m_traits.merges ? m_traits.length : kZeroDuration))
            return false;
        ++m_windows.tally(event.key).events;
        return true;
    }
    /// The event is judged by the watermark of `task`. Without a task, it is refused for its null key.
    Fate place(const Event& event, std::span<const Cell> cells, TaskId task, const Moment& moment);
    void prefetch(KeyId key) const { m_windows.prefetch(key, m_usesSlices); }
    void runDelayTimers(const Moment& moment);
    /// The task's watermark has moved. This fires the windows that it has reached, and closes the expired ones.
    void watermarkMoved(TaskId task, Cause cause, const Moment& moment);
    /// The same for a batch, whose watermark need not be new. It also emits the windows that the batch changed.
    void finishBatch(const Moment& moment);
    void fireByHand(const Moment& moment);
    /// Fires and frees the windows that no watermark ends.
    void flush(const Moment& moment);
    void useFollower(AccumulatorFollower& follower) { m_accumulators.useFollower(follower); }
    void skipValues() { m_skipsValues = true; }
    /// Forgets a key, which must have no windows.
    void forgetKey(KeyId key) { m_windows.tally(key) = {}; }

    std::size_t taskCount() const { return m_tasks.size(); }

    Timestamp nextDelayTimer() const { return m_delayTimers.next(); }
    /// No window of the task fires or closes below this watermark.
    Timestamp nextThreshold(TaskId task = 0) const {
        return std::min(m_tasks[task].endTimers.next(), m_tasks[task].closeTimers.next());
    }

    /// What the window would report if it fired now. It changes no later result.
    Firing peek(WindowId id);
    /// The firings that its next one will follow.
    std::vector<FiringId> lastFirings(WindowId id) const;
    /// It exists, and still waits for its end or its count.
    bool isOpen(const Window& window) const;
    const Policy& policy() const { return m_policy; }
    const Rules& rules() const { return m_rules; }
    const WindowStore& windows() const { return m_windows; }
    const Accumulators& accumulators() const { return m_accumulators; }
    const std::optional<WindowOutline>& outline() const { return m_outline; }
    /// Set for windows that lie on a grid, once there has been an event to align them to.
    const std::optional<WindowGrid>& grid() const { return m_grid; }
    std::optional<Timestamp> firstEvent() const { return m_firstEvent; }
    std::int64_t openCount() const { return m_openCount; }
    std::int64_t firedCount() const { return m_firedCount; }
    std::int64_t firedAtEndCount() const { return m_firedAtEndCount; }

    /// Counts the windows, slices and values that were visited, beyond one window for each event.
    std::int64_t effort() const { return m_effort; }

private:
    struct Task {
        WindowTimers endTimers;
        WindowTimers closeTimers;
    };

    struct Arrival {
        const Event& event;
        std::span<const Cell> cells;
        const Moment& moment;
        KeyTally& key;
        TaskId task;
        Timestamp watermark;
        /// It goes into the outline.
        bool isOutlined = false;
    };

    /// Where the grid puts some times.
    struct GridPlace {
        TimeSpan slice{kMinusInfinity, kMinusInfinity};
        WindowGrid::Range windows;
        /// The end of the first of them.
        Timestamp openUntil;
    };

    /// Null between windows.
    const GridPlace* placeOnGrid(Timestamp time);
    bool addToOpenSlice(const Arrival& arrival);
    bool addToNewestWindow(const Arrival& arrival);
    Fate assign(const Arrival& arrival);
    Fate assignToGrid(const Arrival& arrival);
    absl::InlinedVector<WindowId, 2> sessionsTouching(const TimeSpan& own, KeyTally& key);
    Fate assignToSession(const Arrival& arrival);
    Fate assignToOutlinedSession(const Arrival& arrival);
    bool isSessionClosed(const TimeSpan& own, const TimeSpan& merged, const Arrival& arrival);
    Fate assignToCounting(const Arrival& arrival);
    WindowGrid::Range addToSlice(const Arrival& arrival, const GridPlace& place);
    void addToGridWindows(const Arrival& arrival, const WindowGrid::Range& range);
    WindowId endlessWindow(const Arrival& arrival);
    WindowId mergeSessions(WindowId first, WindowId second, const Moment& moment);
    void resizeSession(WindowId id, TimeSpan span, Timestamp watermark);
    Fate refuse(const Arrival& arrival, Refusal refusal, Timestamp threshold);
    Fate refuseFrom(const Arrival& arrival, const WindowGrid::Range& refusing, Fate fate);
    void alignTo(Timestamp firstEvent);
    void add(WindowId id, const Arrival& arrival);

    WindowId open(const Arrival& arrival, std::int64_t place, TimeSpan span);
    void schedule(WindowId id, Timestamp watermark);
    void react(WindowId id, const Moment& moment);
    void passWatermark(TaskId id, const Moment& moment, Cause cause);
    void prefetchAfter(const WindowTimers& timers) const;
    void restartCounting(WindowId id, bool keepEvents);
    void close(WindowId id);
    void releaseSlicesBefore(KeyId key, std::int64_t place);

    void fire(WindowId id, const Moment& moment, Timing timing, Cause cause);
    void fireUnreported(WindowId id, const Moment& moment, Cause cause);
    bool needsFlush(const Window& window, Timing timing, Cause cause, const Moment& moment) const;
    void describe(WindowId id, AccumulatorId content, Firing& firing);
    void discard(Window& window, AccumulatorId content);
    void inheritResults(WindowId keptId, WindowId first, WindowId second);
    void forgetResults(WindowId id);
    AccumulatorId assemble(Window& window, bool mayUseStacks = false);
    void gather(const Window& window);
    AccumulatorId gatheredFor(const Window& window) const;

    Policy m_policy;
    Rules m_rules;
    WindowTraits m_traits;
    /// No setting needs a window's own events before its end.
    bool m_firesWhole;
    /// Such windows share slices, if they overlap.
    bool m_usesSlices;
    /// Adding an event to an open window may fire it, or set a timer.
    bool m_reactsToEvents;
    bool m_keepsTotals;
    bool m_skipsValues;
    std::optional<Timestamp> m_firstEvent;
    std::optional<WindowGrid> m_grid;
    /// Most events fall into the same few slices, whatever their keys.
    std::array<GridPlace, 4> m_recentPlaces;

    WindowStore m_windows;
    Accumulators m_accumulators;
    SliceStacks m_stacks;
    std::optional<WindowOutline> m_outline;
    std::vector<Task> m_tasks{1};
    WindowTimers m_delayTimers;
    /// The windows that have changed since the last batch, in order of their end.
    WindowTimers m_changed;
    /// The results that a window's next firing retracts.
    absl::flat_hash_map<WindowId, std::vector<Firing>> m_standing;
    /// The last firings of the sessions that have merged into a window, besides its own.
    absl::flat_hash_map<WindowId, std::vector<FiringId>> m_inherited;
    /// By serial, the windows of slices that have their own copy of the kept values, since late events keep firing
    /// them.
    absl::flat_hash_map<std::int64_t, AccumulatorId> m_gathered;
    std::int64_t m_openCount = 0;
    std::int64_t m_firedCount = 0;
    std::int64_t m_firedAtEndCount = 0;
    std::int64_t m_effort = 0;

    AccumulatorId m_assembly;
    Firing m_firing;
};

} // namespace tidemark
