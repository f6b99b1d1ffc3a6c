#pragma once

#include "engine/stages/stage_state.h"

// The stages that put rows in order. Of rows that tie, the one that came first goes first.

namespace tidemark {

/// Top-N without a window. It compares a key's leading rows before and after each change, and sends the difference.
class RankStage : public StageDefaults {
public:
    RankStage(const RankPlan& plan, const StagePlan& stage)
        : m_plan(&plan), m_keepsAll(stage.takesUpdates && plan.upsertKey.empty()), m_retracts(stage.givesUpdates) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return m_held; }

private:
    using Leaders = std::vector<const HeldRow*>;

    Leaders leadersOf(const OrderedRows& rows) const;
    void add(OrderedRows& rows, const StageRow& row, StageFlow& flow);
    void retract(OrderedRows& rows, const StageRow& row, StageFlow& flow);
    /// False if no row is held that this one updates.
    bool update(OrderedRows& rows, const StageRow& row, StageFlow& flow);
    /// `cause` is the row that has just arrived, and `outdated` the one that it updates, if any.
    void sendChanges(const Leaders& before, const Leaders& after, const HeldRow* outdated, const StageRow& cause,
                     StageFlow& flow) const;
    void sendMembers(const Leaders& before, const Leaders& after, bool isUpdate, const StageRow& cause,
                     StageFlow& flow) const;
    void send(RowKind kind, const HeldRow& row, std::size_t place, const StageRow& cause, StageFlow& flow) const;

    const RankPlan* m_plan;
    /// A row that is outranked may lead again, when others are taken back.
    bool m_keepsAll;
    bool m_retracts;
    ByKey<OrderedRows> m_rows;
    RowFinder m_finder;
    /// By the plan's `upsertKey`.
    ByKey<HeldRow> m_latest;
    std::int64_t m_held = 0;
};

class WindowRankStage : public StageDefaults {
public:
    WindowRankStage(const WindowRankPlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_timers.next(); }
    std::int64_t held() const { return m_held; }

private:
    const WindowRankPlan* m_plan;
    /// The window's end follows the key.
    ByKey<OrderedRows> m_leaders;
    KeyTimers m_timers;
    std::int64_t m_held = 0;
};

class SortStage : public StageDefaults {
public:
    SortStage(const SortPlan& plan, const StagePlan& stage);

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_timers.next(); }
    std::int64_t held() const { return std::ssize(m_rows); }

private:
    Millis timeOf(const Values& row) const { return eventTimeOf(row[m_plan->order.front().column]); }

    const SortPlan* m_plan;
    bool m_followsClock;
    OrderedRows m_rows;
    /// Only in processing time.
    KeyTimers m_timers;
    Millis m_lastTime = kNoWatermark;
    Seq m_lastRow = 0;
};

} // namespace tidemark
