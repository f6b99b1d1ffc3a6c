#pragma once

#include "engine/watermark_tracker.h"
#include "engine/window_operator.h"
#include "model/decision.h"
#include "model/scenario.h"

#include <optional>
#include <span>
#include <vector>

namespace tidemark {

struct EngineOptions {
    bool trackMembers = false;
    /// For a run whose beginning has been forgotten: how many records came before, and what it was aligned to.
    Seq recordsBefore = 0;
    std::optional<Timestamp> firstEvent;
    std::optional<Timestamp> firstArrival;
};

/// Folds records and marks into decisions. It has no clock but the arrival times that it is given, so its output is a
/// pure function of its input. A copy is a checkpoint.
class Engine {
public:
    Engine(const Policy& policy, const std::vector<InputSettings>& inputs, const EngineOptions& options = {});

    /// One step: runs the clock to the record's arrival, places it, and raises its partition's watermark.
    Fate take(const Event& event, std::span<const Cell> cells, DecisionSink& sink);
    void apply(const Mark& mark, DecisionSink& sink);
    /// How often this is called changes no result. An earlier time does nothing.
    void runClockTo(Timestamp time, DecisionSink& sink);

    const Policy& policy() const { return m_operator.policy(); }
    /// The last record taken.
    Seq seq() const { return m_seq; }
    Timestamp clock() const { return m_clock; }
    Timestamp watermark() const { return m_watermark; }
    Timestamp newestEventTime() const { return m_newestEventTime; }
    Counts counts() const;
    bool hasEnded() const;
    /// More windows are held than `Policy::maxOpenWindows` allows; the caller should stop.
    bool isOverfull() const { return std::ssize(windows()) > policy().maxOpenWindows; }

    const WindowStore& windows() const { return m_operator.windows(); }
    const WatermarkTracker& partitions() const { return m_partitions; }
    const std::optional<WindowGrid>& grid() const { return m_operator.grid(); }
    std::optional<Timestamp> firstEvent() const { return m_operator.firstEvent(); }
    /// What the window would report if it fired now.
    Firing peek(WindowId window) { return m_operator.peek(window); }
    /// The records that a later firing may still name, unordered and possibly repeated.
    std::vector<Seq> heldMembers() const { return m_operator.accumulators().allMembers(); }
    /// Windows and accumulators held.
    std::size_t stateSize() const;
    /// A rough size in bytes, which says how dear a copy is.
    std::size_t footprint() const;

private:
    bool usesEventTime() const { return policy().time == TimeDomain::Event; }
    Moment moment(DecisionSink& sink) const { return {m_clock, m_watermark, m_seq, sink}; }
    void start(Timestamp firstArrival);
    Timestamp nextInstant() const;
    void passSilently(Timestamp time, DecisionSink& sink);
    void runInstant(Timestamp instant, DecisionSink& sink);
    void publish(WatermarkCause cause, DecisionSink& sink);
    void endInput(InputId input, DecisionSink& sink);

    WindowOperator m_operator;
    WatermarkTracker m_partitions;
    std::vector<bool> m_inputEnded;
    std::vector<bool> m_usesBrokerPartitions;
    std::optional<Timestamp> m_tickOrigin;
    bool m_hasStarted = false;
    Seq m_seq = 0;
    Timestamp m_clock = kMinusInfinity;
    Timestamp m_watermark = kMinusInfinity;
    Timestamp m_newestEventTime = kMinusInfinity;
    Counts m_counts;
};

/// Says that a run stopped at `Policy::maxOpenWindows`, and what to do.
std::string describeOverfull(const Engine& engine);

} // namespace tidemark
