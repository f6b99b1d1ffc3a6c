#pragma once

#include "engine/accumulators.h"
#include "engine/window_grid.h"
#include "engine/window_timers.h"
#include "model/decision.h"

#include <absl/container/flat_hash_map.h>

#include <optional>
#include <span>

namespace tidemark {

/// Where the run stands while the operator decides.
struct Moment {
    Timestamp now;
    Timestamp watermark;
    /// The last record taken, or the one being placed.
    Seq seq;
    DecisionSink& sink;
};

/// Owns the life cycle of every kind of window: window_operator.cpp opens, fires and closes them, and
/// window_assignment.cpp says which of them an event belongs to.
class WindowOperator {
public:
    WindowOperator(const Policy& policy, bool trackMembers, std::optional<Timestamp> firstEvent);

    Fate place(const Event& event, std::span<const Cell> cells, const Moment& moment);
    void runDelayTimers(const Moment& moment);
    /// Fires the windows that the watermark has reached, then closes the expired ones.
    void passWatermark(const Moment& moment, Cause cause);
    void fireByHand(const Moment& moment);
    /// Fires and frees all that is left. The moment's watermark is infinite.
    void flush(const Moment& moment);

    Timestamp nextDelayTimer() const { return m_delayTimers.next(); }
    /// No window fires or closes below this watermark.
    Timestamp nextThreshold() const { return std::min(m_endTimers.next(), m_closeTimers.next()); }
    /// What the window would report if it fired now.
    Firing peek(WindowId id);

    const Policy& policy() const { return m_policy; }
    const WindowStore& windows() const { return m_windows; }
    const Accumulators& accumulators() const { return m_accumulators; }
    /// Set for tumbling and sliding windows, once there has been an event to align them to.
    const std::optional<WindowGrid>& grid() const { return m_grid; }
    std::optional<Timestamp> firstEvent() const { return m_firstEvent; }
    std::int64_t openCount() const { return m_openCount; }
    std::int64_t firedCount() const { return m_firedCount; }

private:
    struct Arrival {
        const Event& event;
        std::span<const Cell> cells;
        const Moment& moment;
    };

    Fate assign(const Arrival& arrival, KeyState& key);
    Fate assignToGrid(const Arrival& arrival, KeyState& key);
    Fate assignToSession(const Arrival& arrival, KeyState& key);
    Fate assignToCounting(const Arrival& arrival, KeyState& key);
    bool addToOpenSlice(const Arrival& arrival, KeyState& key);
    WindowGrid::Range addToSlice(const Arrival& arrival, KeyState& key, const WindowGrid::Range& range);
    void addToGridWindows(const Arrival& arrival, KeyState& key, const WindowGrid::Range& range);
    WindowId endlessWindow(const Arrival& arrival, KeyState& key);
    WindowId mergeSessions(WindowId first, WindowId second);
    void resizeSession(WindowId id, TimeSpan span, Timestamp watermark);
    Fate refuse(const Moment& moment, const WindowGrid::Range& partly);
    void alignTo(Timestamp firstEvent);

    WindowId open(const Arrival& arrival, std::int64_t place, TimeSpan span);
    void schedule(WindowId id, Timestamp watermark);
    void add(WindowId id, const Arrival& arrival);
    void react(WindowId id, const Moment& moment);
    void fire(WindowId id, const Moment& moment, Timing timing, Cause cause);
    void fireUnreported(WindowId id, const Moment& moment, Cause cause);
    void describe(Window& window, Firing& firing);
    AccumulatorId assemble(Window& window);
    void restartCounting(WindowId id, bool keepEvents);
    void close(WindowId id);
    void releaseSlicesBefore(KeyState& key, std::int64_t place);
    bool isOpen(const Window& window) const;
    Timestamp closingTime(const TimeSpan& span) const { return plus(span.end, m_lateness); }

    Policy m_policy;
    Duration m_lateness;
    /// Windows share slices unless a setting needs each window's own events.
    bool m_usesSlices;
    std::optional<Timestamp> m_firstEvent;
    std::optional<WindowGrid> m_grid;

    WindowStore m_windows;
    Accumulators m_accumulators;
    WindowTimers m_endTimers;
    WindowTimers m_closeTimers;
    WindowTimers m_delayTimers;
    /// The results that a window's next firing retracts.
    absl::flat_hash_map<WindowId, std::vector<Firing>> m_standing;
    std::int64_t m_openCount = 0;
    std::int64_t m_firedCount = 0;

    AccumulatorId m_assembly;
    std::vector<AccumulatorId> m_parts;
    Firing m_firing;
};

} // namespace tidemark
