#pragma once

#include "engine/stages/pairer.h"

// The joins that know no time.

namespace tidemark {

/// It keeps each row until that is taken back. A row without a partner waits, since one may still come.
class JoinStage : public StageDefaults {
public:
    JoinStage(const JoinPlan& plan, const StagePlan& stage) : m_plan(&plan), m_stage(&stage), m_pairer(plan.pairing) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return m_held; }

private:
    struct Kept {
        Values values;
        std::int64_t partners = 0;
    };
    using Side = std::map<Seq, Kept>;
    using Partners = absl::InlinedVector<Side::value_type*, 4>;

    void keep(const StageRow& row, std::int64_t partners, Side& side);
    void sendPairs(const StageRow& row, const Partners& partners, StageFlow& flow);
    void sendLeft(const StageRow& row, const Partners& partners, StageFlow& flow);

    const JoinPlan* m_plan;
    const StagePlan* m_stage;
    Pairer m_pairer;
    ByKey<std::array<Side, 2>> m_rows;
    std::array<RowFinder, 2> m_finders;
    std::int64_t m_held = 0;
};

class LookupJoinStage : public StageDefaults {
public:
    LookupJoinStage(const LookupJoinPlan& plan, const StagePlan& /*stage*/) : m_pairer(plan.pairing) {}

    void take(const StageRow& row, StageFlow& flow);
    std::int64_t held() const { return m_held; }

private:
    Pairer m_pairer;
    ByKey<std::vector<HeldRow>> m_table;
    std::int64_t m_held = 0;
};

} // namespace tidemark
