#pragma once

#include "engine/stages/aggregate_stages.h"
#include "engine/stages/dedup_stages.h"
#include "engine/stages/join_stages.h"
#include "engine/stages/order_stages.h"
#include "engine/stages/plain_stages.h"
#include "engine/stages/sink_stage.h"
#include "engine/stages/timed_join_stages.h"
#include "engine/stages/window_stage.h"

namespace tidemark {

/// `StageDefaults` says what each of these has.
using AnyStage = std::variant<PassingStage, NormalizeStage, FilterStage, UnnestStage, AssignStage, WindowStage,
                              WindowRankStage, RankStage, DedupStage, JoinStage, WindowJoinStage, IntervalJoinStage,
                              TemporalJoinStage, LookupJoinStage, OverStage, SortStage, AggregateStage, SinkStage>;

/// Makes the first stage, from `Index` on, that can be built from this kind of plan. Without one, it does not compile.
template <std::size_t Index = 0, typename Plan>
AnyStage makeStage(const Plan& plan, const StagePlan& stage, bool tracksMembers) {
    using Candidate = std::variant_alternative_t<Index, AnyStage>;
    if constexpr (std::is_constructible_v<Candidate, const Plan&, const StagePlan&>)
        return AnyStage(std::in_place_index<Index>, plan, stage);
    else if constexpr (std::is_constructible_v<Candidate, const Plan&, const StagePlan&, bool>)
        return AnyStage(std::in_place_index<Index>, plan, stage, tracksMembers);
    else
        return makeStage<Index + 1>(plan, stage, tracksMembers);
}

} // namespace tidemark
