#pragma once

#include "history/run_view.h"

#include <optional>
#include <vector>

namespace tidemark {

/// Stands for the total over all keys.
constexpr KeyId kAllKeys = ~KeyId{0};

enum class WindowState { Open, Fired, Closed };

struct Pane {
    FiringId firing = 0;
    Position when;
    Timing timing = Timing::OnTime;
    /// The event times that it covered. A session's bounds may have moved since.
    TimeSpan extent;
    bool isOnlyAtEnd = false;
};

/// One window's life so far, put together from the log and the engine.
struct WindowRecord {
    KeyId key = 0;
    std::string keyText;
    TaskId task = 0;
    /// Its bounds, or for a counting or global window, the event times of its events.
    TimeSpan extent;
    WindowState state = WindowState::Closed;
    Seq openedBy = 0;
    Position opened;
    /// When it became due: the watermark reached its end, or its count was full.
    std::optional<Position> ended;
    std::optional<Position> closed;
    /// What it holds now, or its result if it has closed.
    std::int64_t count = 0;
    std::vector<Cell> values;
    /// Events towards an open counting window's next firing.
    std::int64_t fill = 0;
    /// Oldest first, with those of the sessions that merged into it.
    std::vector<Pane> panes;
    /// How many firings it had besides those in `panes`, which are limited.
    std::int64_t earlierPanes = 0;
    /// Some of its events may have come before the retained history.
    bool isIncomplete = false;
};

/// Names a window in a way that survives its growing, and a change of playhead.
struct WindowRef {
    KeyId key = 0;
    TimeSpan extent;
    /// A record at which the window was alive; it tells a key's counting windows apart.
    Seq aliveAt = 0;
    /// It outlasts the key's id, as in a `KeyRef`.
    std::string keyText;

    bool operator==(const WindowRef&) const = default;
};

struct FiringRange {
    FiringId begin = 0;
    FiringId end = 0;
};

/// Ascending ranges that include every firing so far that overlaps `range`.
std::vector<FiringRange> firingsNear(const RunView& view, const TimeSpan& range);

/// The key's firings so far that overlap `range`, oldest first.
std::vector<FiringId> firingsOfKey(const RunView& view, KeyId key, const TimeSpan& range);

bool hasWindowIn(const RunView& view, KeyId key, const TimeSpan& range);

/// The key's windows that overlap `range`, by start. Beyond about `limit`, an even sample of them.
std::vector<WindowRecord> windowsOfKey(const RunView& view, KeyId key, const TimeSpan& range, std::size_t limit);

std::optional<WindowRecord> findWindow(const RunView& view, const WindowRef& wanted);
WindowRef referTo(const WindowRecord& window, Position now);
WindowRef referTo(const FiringFacts& firing, const Names& names);

/// Sets the state, `ended` and `closed` of a window with bounds, from the steps of its task's watermark.
void traceWatermark(const RunView& view, WindowRecord& window);

} // namespace tidemark
