#pragma once

#include "engine/stages/stage_state.h"

// The stages that keep one row of each key.

namespace tidemark {

class NormalizeStage : public StageDefaults {
public:
    NormalizeStage(const NormalizePlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return std::ssize(m_latest); }

private:
    const NormalizePlan* m_plan;
    ByKey<HeldRow> m_latest;
};

/// The first row by event time waits for the watermark. Any other winner goes on at once.
class DedupStage : public StageDefaults {
public:
    DedupStage(const DedupPlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}

    void take(const StageRow& row, StageFlow& flow);
    void advance(StageFlow& flow);
    std::int64_t held() const { return std::ssize(m_winners); }

private:
    /// It has its rank. A first row that has gone on has no values any more.
    struct Winner : HeldRow {
        /// Flink then no longer sees that a later row is the same.
        bool isUpdate = false;
    };

    Millis timeOf(const Values& row) const { return eventTimeOf(row[*m_plan->time]); }
    void keepEarliest(const StageRow& row, StageFlow& flow);
    void keepLast(const StageRow& row, StageFlow& flow);

    const DedupPlan* m_plan;
    KeyTable<Winner> m_winners;
    KeyAlarms m_alarms;
};

} // namespace tidemark
