#pragma once

#include "engine/stages/stage_flow.h"

// The stages that keep nothing.

namespace tidemark {

/// A source, a list of values or a union. Their work is in the valves and on the edges.
class PassingStage : public StageDefaults {
public:
    PassingStage(const SourcePlan& /*plan*/, const StagePlan& /*stage*/) {}
    PassingStage(const ValuesPlan& /*plan*/, const StagePlan& /*stage*/) {}
    PassingStage(const UnionPlan& /*plan*/, const StagePlan& /*stage*/) {}
    static void take(const StageRow& row, StageFlow& flow) { flow.handOn(row.kind, row.values, row.seq); }
};

class FilterStage : public StageDefaults {
public:
    FilterStage(const FilterPlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}
    void take(const StageRow& row, StageFlow& flow);

private:
    const FilterPlan* m_plan;
    /// A `-U` that met the condition, until its `+U` has come.
    std::optional<HeldRow> m_before;
};

class UnnestStage : public StageDefaults {
public:
    UnnestStage(const UnnestPlan& plan, const StagePlan& /*stage*/) : m_plan(&plan) {}
    void take(const StageRow& row, StageFlow& flow) const;

private:
    /// The columns of each element.
    std::vector<Values> elementsOf(const Value& collection) const;

    const UnnestPlan* m_plan;
};

} // namespace tidemark
