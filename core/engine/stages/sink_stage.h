#pragma once

#include "engine/stages/stage_state.h"

namespace tidemark {

class SinkStage : public StageDefaults {
public:
    SinkStage(const SinkPlan& plan, const StagePlan& stage) : m_plan(&plan), m_columns(&stage.columns) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return m_held; }

private:
    /// False if the row is to be left out.
    bool checkNulls(const Values& row) const;
    void materialize(const StageRow& row, StageFlow& flow);

    const SinkPlan* m_plan;
    const std::vector<Column>* m_columns;
    /// For each primary key, the rows that have not been taken back. The last one stands in the sink.
    ByKey<std::map<Seq, Values>> m_rows;
    RowFinder m_finder;
    std::int64_t m_held = 0;
};

} // namespace tidemark
