#pragma once

#include "model/aggregate.h"
#include "model/condition.h"
#include "model/engine_settings.h"
#include "model/time.h"
#include "model/window_geometry.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class TimeDomain { Processing, Event };
enum class IdleMode { Advance, Exclude };
enum class Accumulation { Accumulating, Discarding, Retracting };
enum class LateFiring { Each, OnClose };
enum class OnEnd { Flush, Hold, Wait };

/// Zero turns `interval`, `idleTimeout` and `maxFutureSkew` off.
struct WatermarkSettings {
    Duration maxOutOfOrderness{};
    Duration interval{};
    Duration idleTimeout{};
    Duration maxFutureSkew{};
    IdleMode idleMode = IdleMode::Advance;
    /// Set for the explicit strategy only.
    std::string explicitField;
    /// The filter runs first, so the records that it removes move no watermark.
    bool skipsFiltered = false;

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

    bool firesEarly() const { return count > 0 || delay > kZeroDuration || when; }
    bool operator==(const TriggerSettings&) const = default;
};

struct JobPlan;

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
    EngineSettings engine;
    /// If it is set, its stages take the place of the window, the trigger and the aggregates. Each input has the name
    /// of one of its tables.
    std::shared_ptr<const JobPlan> job;

    bool operator==(const Policy&) const = default;
};

} // namespace tidemark
