#pragma once

#include "engine/reference_aggregates.h"
#include "model/decision.h"
#include "model/scenario.h"

#include <list>
#include <map>
#include <optional>
#include <span>

namespace tidemark::reference {

/// The window semantics by brute force, sharing no code with the engine: the clock visits every instant, and every
/// window keeps a list of its events.
class Model {
public:
    /// All times and settings are multiples of `resolution`.
    Model(Policy policy, const std::vector<InputSettings>& inputs, Duration resolution, DecisionSink& sink);

    Fate take(const Event& event, std::span<const Cell> cells);
    void apply(const Mark& mark);
    Counts counts() const;
    Timestamp watermark() const { return m_watermark; }
    bool holdsWindows() const { return !m_windows.empty(); }

private:
    struct Partition {
        InputId input = 0;
        Timestamp watermark = kMinusInfinity;
        std::optional<Timestamp> silentSince;
    };

    struct Window {
        KeyId key = 0;
        TimeSpan span;
        std::vector<Member> members;
        std::vector<Member> unreported;
        /// The results that the next firing replaces.
        std::vector<Firing> standing;
        Timestamp timer = kPlusInfinity;
        std::uint32_t pane = 0;
        /// The events towards a counting window's next firing.
        std::int64_t fill = 0;
    };

    bool inEventTime() const { return m_policy.time == TimeDomain::Event; }
    bool isCounting() const { return m_policy.window.type == WindowType::Counting; }
    bool isOpen(const TimeSpan& span) const { return m_watermark < span.end; }
    bool isClosed(const TimeSpan& span) const { return m_watermark >= plus(span.end, m_policy.allowedLateness); }
    bool isIdle(const Partition& partition) const;

    void runClockTo(Timestamp time);
    void visit(Timestamp instant);
    void raisePartition(const Event& event, std::span<const Cell> cells);
    void publishIfContinuous();
    void publishMinimum();
    void publish(Timestamp watermark, Cause cause);
    void endInput(InputId input);
    void fireByHand();

    Fate place(const Event& event, const Member& member);
    std::vector<TimeSpan> spansOf(const Event& event);
    std::vector<TimeSpan> alignedSpans(Timestamp time) const;
    Window& windowFor(KeyId key, const TimeSpan& span);
    void add(Window& window, const Member& member);
    void restartFill(Window& window, bool forgetMembers);
    std::vector<Member> contents(const Window& window) const;
    void fire(Window& window, Timing timing, Cause cause);

    Policy m_policy;
    Duration m_resolution;
    DecisionSink& m_sink;
    std::vector<bool> m_ended;
    std::map<PartitionId, Partition> m_partitions;
    std::list<Window> m_windows;
    std::optional<Timestamp> m_firstArrival;
    std::optional<Timestamp> m_firstEventTime;
    Timestamp m_clock = kMinusInfinity;
    Timestamp m_watermark = kMinusInfinity;
    Timestamp m_newest = kMinusInfinity;
    Counts m_counts;
};

} // namespace tidemark::reference
