#pragma once

#include "model/aggregate.h"
#include "model/condition.h"
#include "model/time.h"

#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class TimeDomain { Processing, Event };
enum class WindowType { Tumbling, Sliding, Session, Counting, Global };
enum class Alignment { Epoch, FirstEvent };
enum class IdleMode { Advance, Exclude };
enum class Accumulation { Accumulating, Discarding, Retracting };
enum class LateFiring { Each, OnClose };
enum class OnEnd { Flush, Hold };

struct WindowSettings {
    WindowType type = WindowType::Tumbling;
    Duration size{};
    /// Equal to `size` for tumbling windows.
    Duration slide{};
    Duration offset{};
    Alignment align = Alignment::Epoch;
    /// An IANA name, or empty. With one, `size` and `slide` are whole days and `align` is `Epoch`.
    std::string timezone;
    Duration gap{};
    std::int64_t count = 0;
    /// Equal to `count` unless the counting window slides.
    std::int64_t countSlide = 0;

    bool isAligned() const { return type == WindowType::Tumbling || type == WindowType::Sliding; }
    bool isTimed() const { return isAligned() || type == WindowType::Session; }
    bool operator==(const WindowSettings&) const = default;
};

/// Zero turns `interval`, `idleTimeout` and `maxFutureSkew` off.
struct WatermarkSettings {
    Duration maxOutOfOrderness{};
    Duration interval{};
    Duration idleTimeout{};
    Duration maxFutureSkew{};
    IdleMode idleMode = IdleMode::Advance;
    /// Set for the explicit strategy only.
    std::string explicitField;

    bool operator==(const WatermarkSettings&) const = default;
};

/// Zero turns `count` and `delay` off.
struct TriggerSettings {
    std::int64_t count = 0;
    Duration delay{};
    /// Its variables are aggregates.
    std::optional<Condition> when;
    Accumulation accumulation = Accumulation::Accumulating;
    LateFiring late = LateFiring::Each;

    bool firesEarly() const { return count > 0 || delay > kNoTime || when; }
    bool operator==(const TriggerSettings&) const = default;
};

/// Everything that the engine decides by, with all defaults filled in.
struct Policy {
    TimeDomain time = TimeDomain::Processing;
    WindowSettings window;
    WatermarkSettings watermark;
    Duration allowedLateness{};
    TriggerSettings trigger;
    std::vector<Aggregate> aggregates;
    OnEnd onEnd = OnEnd::Flush;
    std::int64_t maxOpenWindows = 5'000'000;

    bool operator==(const Policy&) const = default;
};

} // namespace tidemark
