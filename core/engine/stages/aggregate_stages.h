#pragma once

#include "engine/stages/stage_state.h"

#include <list>

// The stages that aggregate without a window.

namespace tidemark {

class AggregateStage : public StageDefaults {
public:
    AggregateStage(const AggregatePlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return std::ssize(m_groups) + m_keptValues; }

private:
    struct Group {
        Tallies tallies;
        /// The row that stands for the group in the stages that follow.
        Values sent;
    };

    const AggregatePlan* m_plan;
    ByKey<Group> m_groups;
    std::int64_t m_keptValues = 0;
};

class OverStage : public StageDefaults {
public:
    OverStage(const OverPlan& plan, const StagePlan& stage) : m_plan(&plan), m_followsClock(stage.followsClock) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    Millis nextDue() const { return m_timers.next(); }
    std::int64_t held() const { return std::ssize(m_partitions) + m_held; }

private:
    struct Partition {
        /// By the time of their timer.
        std::multimap<Millis, HeldRow> waiting;
        /// The rows that will have to be taken back out of the tallies, oldest first.
        std::list<std::pair<Millis, Values>> frame;
        Tallies tallies;
        /// Of the last timer that fired. Flink starts at 1970, so a bounded frame drops all rows up to then.
        Millis lastTime = 0;
        Seq lastRow = 0;
        /// When a frame that is bounded by time forgets the key.
        std::optional<Millis> forgetsAt;
    };

    bool isBoundedByTime() const { return m_plan->preceding && !m_plan->countsRows; }
    void enter(Partition& partition, Millis time, const Values& row);
    void handOn(Partition& partition, HeldRow row, StageFlow& flow) const;
    void release(Partition& partition, Millis time, StageFlow& flow);

    const OverPlan* m_plan;
    bool m_followsClock;
    ByKey<Partition> m_partitions;
    KeyTimers m_timers;
    std::int64_t m_held = 0;
};

} // namespace tidemark
