#pragma once

#include "model/time.h"

#include <string>
#include <string_view>
#include <variant>

namespace tidemark {

/// Windows that lie on a grid, numbered in order of their end. Window 0 starts at the grid's origin.
struct GridShape {
    /// From one window's end to the next one's.
    Duration step{};
    /// The length of window 0.
    Duration firstLength{};
    /// How many windows in a row start at the same instant.
    std::int64_t windowsPerStart = 1;
};

/// What the rest of the program needs to know of a kind of window, so that it need not ask for the kind.
struct WindowTraits {
    /// What one of them is called in a sentence.
    std::string_view noun = "window";
    /// The longest window, or a session's gap. It is zero if windows have no bounds in time.
    Duration length{};
    /// Its step is zero unless the windows lie on a grid.
    GridShape grid;
    /// A window grows with its events, and joins those that it touches.
    bool merges = false;
    /// The most windows that one event is in.
    std::int64_t overlap = 1;
    /// A window fires at every so many events of its key. It is zero if events are not counted.
    std::int64_t eventsPerFiring = 0;
};

/// With a size of 5 s, the windows are [0, 5), [5, 10) and so on.
struct TumblingWindows {
    Duration size;

    WindowTraits traits() const { return {.length = size, .grid = {size, size}}; }
    std::string describe() const;
};

/// With a size of 5 s and a slide of 2 s, the windows are [0, 5), [2, 7), [4, 9) and so on.
struct SlidingWindows {
    Duration size;
    Duration slide;

    WindowTraits traits() const {
        return {.length = size, .grid = {slide, size}, .overlap = (size - Duration(1)) / slide + 1};
    }
    std::string describe() const;
};

/// With a size of 6 s and a step of 2 s, the windows are [0, 2), [0, 4), [0, 6), then [6, 8), [6, 10) and so on.
struct CumulatingWindows {
    Duration size;
    Duration step;

    WindowTraits traits() const { return {.length = size, .grid = {step, step, size / step}, .overlap = size / step}; }
    std::string describe() const;
};

/// With a gap of 3 s, events at 1 s, 2 s and 9 s make the sessions [1, 5) and [9, 12).
struct SessionWindows {
    Duration gap;

    WindowTraits traits() const { return {.noun = "session", .length = gap, .merges = true}; }
    std::string describe() const;
};

/// With a count of 3 and a slide of 2, the firings hold a key's events 1 to 2, then 2 to 4, then 4 to 6.
struct CountingWindows {
    std::int64_t count;
    std::int64_t slide;

    WindowTraits traits() const {
        return {.noun = "counting window", .overlap = (count - 1) / slide + 1, .eventsPerFiring = slide};
    }
    std::string describe() const;
};

/// Each key has one window, which never ends.
struct GlobalWindows {
    static WindowTraits traits() { return {.noun = "global window"}; }
    static std::string describe() { return "a global window"; }
};

/// Code that must treat each kind in its own way visits this, so the compiler lists what a new kind lacks.
using WindowGeometry =
    std::variant<TumblingWindows, SlidingWindows, CumulatingWindows, SessionWindows, CountingWindows, GlobalWindows>;

/// Makes one visitor of a lambda for each kind.
template <typename... Cases>
struct Overloaded : Cases... {
    using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

enum class WindowType { Tumbling, Sliding, Session, Counting, Global, Cumulating };
enum class Alignment { Epoch, FirstEvent };

/// The values of a scenario's `window` keys. Only `geometry` says which of them count.
struct WindowSettings {
    WindowType type = WindowType::Tumbling;
    Duration size{};
    /// Equal to `size` for tumbling windows.
    Duration slide{};
    Duration offset{};
    Alignment align = Alignment::Epoch;
    /// An IANA name, or empty. With one, the grid's durations are whole days and `align` is `Epoch`.
    std::string timezone;
    Duration gap{};
    std::int64_t count = 0;
    /// Equal to `count` unless the counting window slides.
    std::int64_t countSlide = 0;
    Duration step{};

    WindowGeometry geometry() const;
    WindowTraits traits() const;
    /// Such as `sessions with a gap of 3s`.
    std::string describe() const;

    /// The windows lie on a grid.
    bool isAligned() const { return traits().grid.step > kZeroDuration; }
    /// The windows have bounds in time, and so depend on the watermark.
    bool isTimed() const { return traits().length > kZeroDuration; }
    bool operator==(const WindowSettings&) const = default;
};

/// No window that starts after this instant could hold an event at `time`, or touch its session.
inline Timestamp lastStartToReach(const WindowSettings& settings, Timestamp time) {
    const WindowTraits traits = settings.traits();
    return traits.merges ? plus(time, traits.length) : time;
}

} // namespace tidemark
