#pragma once

#include "engine/stages/row_windows.h"

namespace tidemark {

/// Aggregates the rows of each key and window. The window operator says which accumulator a row goes into and when a
/// window fires, and this stage keeps the typed values of each accumulator.
class WindowStage : public StageDefaults, private AccumulatorFollower, private DecisionSink {
public:
    WindowStage(const Policy& policy, const Rules& rules, const EngineOptions& options)
        : m_windows(policy, rules, options) {}
    WindowStage(const WindowPlan& plan, const StagePlan& stage, bool tracksMembers);

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    /// Flink gathers rows before it aggregates them, until a checkpoint or until the watermark passes the end of a
    /// slice. It works those ends out without the offset, so a window may fire without the rows that came just before
    /// its watermark. Here each step of the run ends with a checkpoint.
    void placeGathered(StageFlow& flow);
    Millis nextDue() const { return m_windows.nextDue(); }
    std::int64_t held() const { return std::ssize(m_windows.windowOperator().windows()) + m_keptValues; }

    WindowOperator& windowOperator() { return m_windows.windowOperator(); }

private:
    struct Content {
        /// Those that were added, less those that were taken back.
        std::int64_t rows = 0;
        std::vector<AggregateTally> tallies;
    };

    void place(const StageRow& row, StageFlow& flow);
    /// The length of a slice, if gathering can change what this stage gives. Otherwise 0.
    Millis misalignedSlice(const absl::TimeZone& zone);
    Content& contentOf(AccumulatorId id);
    static std::int64_t keptValuesOf(const Content& content);

    void cleared(AccumulatorId id) override;
    void added(AccumulatorId id) override;
    using DecisionSink::merged;
    void merged(AccumulatorId into, AccumulatorId from) override;
    void reported(AccumulatorId id) override { m_reported = id; }
    bool areSmall() const override { return m_areSmall; }
    void fired(Firing& firing) override;

    const WindowPlan* m_plan = nullptr;
    RowWindows m_windows;
    std::vector<Content> m_contents;
    std::int64_t m_keptValues = 0;
    bool m_areSmall = true;
    bool m_followsClock = false;
    std::optional<Millis> m_slice;
    std::vector<std::pair<Seq, Change>> m_gathered;
    Millis m_gathersUntil = kNoWatermark;
    // These are set for the length of a step.
    const StageRow* m_row = nullptr;
    StageFlow* m_flow = nullptr;
    AccumulatorId m_reported = 0;
    Values m_result;
};

/// Gives each row its windows. A row of a session waits until the session is over.
class AssignStage : public StageDefaults, private DecisionSink {
public:
    AssignStage(const AssignPlan& plan, const StagePlan& stage);

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_sessions ? m_sessions->nextDue() : kNever; }
    std::int64_t held() const { return std::ssize(m_waiting); }

private:
    void fired(Firing& firing) override;
    void handOn(Seq seq, RowKind kind, const Values& row, const TimeSpan& window, StageFlow& flow);

    const AssignPlan* m_plan;
    std::optional<WindowGrid> m_grid;
    std::optional<RowWindows> m_sessions;
    absl::flat_hash_map<Seq, Change> m_waiting;
    Values m_assigned;
    StageFlow* m_flow = nullptr;
};

} // namespace tidemark
