#pragma once

#include "model/event.h"

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace tidemark {

enum class Fate : std::uint8_t { OnTime, Late, Partial, Dropped, Unassigned, Filtered, Rejected, Control };
enum class Timing : std::uint8_t { Early, OnTime, Late };
enum class Cause : std::uint8_t { Watermark, Clock, Event, Count, Delay, Condition, Manual, EndOfInput, Batch };

constexpr std::array kFates{Fate::OnTime,     Fate::Late,     Fate::Partial,  Fate::Dropped,
                            Fate::Unassigned, Fate::Filtered, Fate::Rejected, Fate::Control};

/// The names used in output.
std::string_view nameOf(Fate fate);
std::string_view nameOf(Timing timing);
std::string_view nameOf(Cause cause);

constexpr bool isLost(Fate fate) {
    return fate == Fate::Dropped || fate == Fate::Partial;
}

/// A task is a set of keys that one watermark judges. Most engines have only task 0.
using TaskId = std::uint32_t;
constexpr TaskId kNoTask = kNoPartition;

/// Counts a run's firings from 0.
using FiringId = std::int64_t;
constexpr FiringId kNoFiring = -1;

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
    /// The same window's firing before this one.
    FiringId follows = kNoFiring;
    KeyId key = 0;
    std::uint32_t pane = 0;
    Timing timing = Timing::OnTime;
    Cause cause = Cause::Watermark;
    /// The firings that it follows were retracted just before it.
    bool retracts = false;
    /// Only `on_end: flush` gave it. A job without an end would still be waiting.
    bool isOnlyAtEnd = false;

    bool operator==(const FiringFacts&) const = default;
};

/// How many events a result covers, and a value for each aggregate.
struct WindowValues {
    std::int64_t count = 0;
    std::vector<Cell> values;

    bool operator==(const WindowValues&) const = default;
};

struct JoinResult;

struct Firing : FiringFacts {
    /// One per aggregate.
    std::vector<Cell> values;
    /// Ascending; empty unless the engine was asked to track them.
    std::vector<Seq> members;
    /// The last firings of the other sessions that have merged into this one since they fired.
    std::vector<FiringId> alsoFollows;
    /// All of the window's discarding panes so far, taken together; empty unless the engine was asked to keep it.
    std::optional<WindowValues> total;
    /// Added by a sink that runs a join.
    std::shared_ptr<const JoinResult> join;

    bool operator==(const Firing&) const = default;
};

enum class Refusal : std::uint8_t {
    /// The watermark had reached the threshold of one or more of its windows.
    WindowClosed,
    /// It lies between two windows, and behind the watermark.
    BetweenWindows,
    NullKey
};

/// Why an event was refused. A threshold is the lowest watermark at which a window refuses events.
struct LossReason {
    /// The one that judged it.
    Timestamp watermark = kMinusInfinity;
    /// Those of the first and the last window that refused it. Below the first, the event would have been kept.
    Timestamp firstThreshold = kMinusInfinity;
    Timestamp lastThreshold = kMinusInfinity;
    /// How many windows refused it. They are always the earliest of its windows.
    std::uint32_t refusals = 0;
    TaskId task = kNoTask;
    Refusal refusal = Refusal::WindowClosed;

    bool dependsOnWatermark() const { return refusal != Refusal::NullKey; }
    /// How far the watermark was past the threshold. Lowering it by more than this would have kept the event.
    Duration shortfall() const { return std::min(elapsed(firstThreshold, watermark), Duration::max() / 4); }
};

/// An event that some or all of its windows refused.
struct Loss {
    Seq seq = 0;
    Fate fate = Fate::Dropped;
    LossReason reason;
    /// The windows that refused a `Partial` event.
    std::vector<TimeSpan> windows;
};

/// An event joined two sessions of its key.
struct Merge {
    Seq seq = 0;
    KeyId key = 0;
    TimeSpan earlier;
    TimeSpan later;
};

/// A partition became idle, or stopped being so.
struct IdleChange {
    Timestamp at;
    /// How many records the run had taken.
    Seq after = 0;
    /// The partition's own watermark then.
    Timestamp watermark;
    PartitionId partition = 0;
    bool isIdle = false;
};

enum class WatermarkCause : std::uint8_t {
    Record,
    /// A tick of `interval` published what earlier records had raised.
    Tick,
    /// An idle partition is following the clock.
    Clock,
    /// Like `Clock`, but at an instant when nothing else happened. Such steps change no result, and their times depend
    /// on how often the clock is run.
    ClockPassing,
    PartitionIdle,
    InputEnded,
    /// A batch took up what the batches before it had seen.
    Batch,
    /// A record raised the stream time of its task.
    StreamTime,
    /// The application started again and forgot its stream time. Only this takes a watermark back.
    Restart
};

/// The last record taken made the step itself.
constexpr bool isByRecord(WatermarkCause cause) {
    return cause == WatermarkCause::Record || cause == WatermarkCause::StreamTime;
}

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
    /// It got here along with the clock, and not in a jump.
    bool followsClock() const { return cause == WatermarkCause::Clock || cause == WatermarkCause::ClockPassing; }
};

struct Counts {
    Seq records = 0;
    std::array<std::int64_t, kFates.size()> fates{};
    std::int64_t outOfOrder = 0;
    /// The Kafka records without a value. They are among the control records.
    std::int64_t tombstones = 0;
    std::int64_t fired = 0;
    /// Those of them that only `on_end: flush` gave.
    std::int64_t firedAtEnd = 0;
    /// Those still waiting for their on-time firing.
    std::int64_t openWindows = 0;

    std::int64_t& of(Fate fate) { return fates[static_cast<std::size_t>(fate)]; }
    std::int64_t of(Fate fate) const { return fates[static_cast<std::size_t>(fate)]; }
    std::int64_t lost() const { return of(Fate::Dropped) + of(Fate::Partial); }
    bool operator==(const Counts&) const = default;
};

class StageObserver;

/// Hears the engine's decisions, in order. The arguments are valid during the call only.
class DecisionSink {
public:
    virtual ~DecisionSink() = default;
    /// The sink may add to the firing; a later retraction repeats what it added.
    virtual void fired(Firing& /*firing*/) {}
    virtual void retracted(const Firing& /*firing*/, Timestamp /*at*/) {}
    virtual void lost(const Loss& /*loss*/) {}
    virtual void merged(const Merge& /*merge*/) {}
    /// The watermark has freed a window, which takes no more events.
    virtual void closed(const TimeSpan& /*window*/, Timestamp /*at*/, Timestamp /*watermark*/) {}
    virtual void watermarkMoved(TaskId /*task*/, const WatermarkStep& /*step*/) {}
    virtual void idleChanged(const IdleChange& /*change*/) {}
    /// Who hears what the stages of a job do, if anyone does.
    virtual StageObserver* stages() { return nullptr; }
};

} // namespace tidemark
