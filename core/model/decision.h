#pragma once

#include "model/event.h"

#include <array>
#include <memory>
#include <string_view>
#include <vector>

namespace tidemark {

enum class Fate : std::uint8_t { OnTime, Late, Partial, Dropped, Unassigned, Filtered, Rejected, Control };
enum class Timing : std::uint8_t { Early, OnTime, Late };
enum class Cause : std::uint8_t { Watermark, Clock, Event, Count, Delay, Condition, Manual, EndOfInput };

constexpr std::array kFates{Fate::OnTime,     Fate::Late,     Fate::Partial,  Fate::Dropped,
                            Fate::Unassigned, Fate::Filtered, Fate::Rejected, Fate::Control};

/// The names used in output.
std::string_view nameOf(Fate fate);
std::string_view nameOf(Timing timing);
std::string_view nameOf(Cause cause);

constexpr bool isLost(Fate fate) {
    return fate == Fate::Dropped || fate == Fate::Partial;
}

/// The part of a firing that has a fixed size.
struct FiringFacts {
    Timestamp at;
    /// Endless for counting and global windows.
    TimeSpan window;
    /// Infinite in processing time.
    Timestamp watermark;
    /// The lowest and highest event time; infinite if `count` is 0.
    Timestamp first;
    Timestamp last;
    /// The window's first record to arrive.
    Seq openedBy = 0;
    /// How many records the run had taken.
    Seq after = 0;
    std::int64_t count = 0;
    KeyId key = 0;
    std::uint32_t pane = 0;
    Timing timing = Timing::OnTime;
    Cause cause = Cause::Watermark;

    bool operator==(const FiringFacts&) const = default;
};

struct JoinResult;

struct Firing : FiringFacts {
    /// One per aggregate.
    std::vector<Cell> values;
    /// Ascending; empty unless the engine was asked to track them.
    std::vector<Seq> members;
    /// Added by a sink that runs a join.
    std::shared_ptr<const JoinResult> join;

    bool operator==(const Firing&) const = default;
};

/// An event that some or all of its windows refused.
struct Loss {
    Seq seq = 0;
    Fate fate = Fate::Dropped;
    Timestamp watermark;
    /// The windows that refused a `Partial` event.
    std::vector<TimeSpan> windows;
};

enum class WatermarkCause : std::uint8_t {
    Record,
    /// A tick of `interval` published what earlier records had raised.
    Tick,
    /// An idle partition is following the clock.
    Clock,
    /// The same, at an instant when nothing else happened. Only how often the clock is run decides when these come.
    ClockPassing,
    PartitionIdle,
    InputEnded
};

struct WatermarkStep {
    Timestamp at;
    Timestamp value;
    /// Packed because a run can have a step per event.
    std::uint64_t packedAfter : 56 = 0;
    WatermarkCause cause : 8 = WatermarkCause::Record;

    WatermarkStep(Timestamp instant, Timestamp watermark, Seq after, WatermarkCause why)
        : at(instant), value(watermark), packedAfter(static_cast<std::uint64_t>(after) & 0xff'ffff'ffff'ffff),
          cause(why) {}
    /// How many records the run had taken.
    Seq after() const { return static_cast<Seq>(packedAfter); }
};

struct Counts {
    Seq records = 0;
    std::array<std::int64_t, kFates.size()> fates{};
    std::int64_t outOfOrder = 0;
    std::int64_t fired = 0;
    /// Those still waiting for their on-time firing.
    std::int64_t openWindows = 0;

    std::int64_t of(Fate fate) const { return fates[static_cast<std::size_t>(fate)]; }
    std::int64_t lost() const { return of(Fate::Dropped) + of(Fate::Partial); }
    bool operator==(const Counts&) const = default;
};

/// Hears the engine's decisions, in order. The arguments are valid during the call only.
class DecisionSink {
public:
    virtual ~DecisionSink() = default;
    /// The sink may add to the firing; a later retraction repeats what it added.
    virtual void fired(Firing& /*firing*/) {}
    virtual void retracted(const Firing& /*firing*/, Timestamp /*at*/) {}
    virtual void lost(const Loss& /*loss*/) {}
    virtual void watermarkMoved(const WatermarkStep& /*step*/) {}
};

} // namespace tidemark
