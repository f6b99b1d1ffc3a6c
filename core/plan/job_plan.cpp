#include "plan/job_plan.h"

namespace tidemark {

std::string_view StagePlan::kind() const {
    constexpr auto kKinds = std::to_array<std::string_view>(
        {"source",        "values",      "normalize", "filter", "union",     "unnest",      "assign_windows",
         "window",        "window_rank", "rank",      "dedup",  "join",      "window_join", "interval_join",
         "temporal_join", "lookup_join", "over",      "sort",   "aggregate", "sink"});
    static_assert(kKinds.size() == std::variant_size_v<Detail>);
    return kKinds[detail.index()];
}

const Expression* SourcePlan::eventTime() const {
    const Expression* time = watermark ? &*watermark : nullptr;
    while (time != nullptr && (time->calls("-") || time->calls("LEAST") ||
                               (time->calls("CAST") && time->arguments.front().type.kind == time->type.kind)))
        time = &time->arguments.front();
    return time;
}

namespace {

bool areReadAlike(const TablePlan& one, const TablePlan& other) {
    const auto factsOf = [](const TablePlan& table) {
        return std::tie(table.name, table.physical, table.metadata, table.primaryKey, table.changes, table.isLookup,
                        table.reading, table.sendsWatermarkAtOnce);
    };
    return factsOf(one) == factsOf(other) &&
           std::ranges::equal(one.options, other.options, [](const auto& first, const auto& second) {
               return first.first == second.first && first.second.value == second.second.value;
           });
}

/// Each with the stage that it leads to, and its side there.
std::vector<std::tuple<StageId, std::size_t, Edge>> edgesOutOf(const JobPlan& job, StageId from) {
    std::vector<std::tuple<StageId, std::size_t, Edge>> edges;
    for (StageId stage = from + 1; stage < job.stages.size(); ++stage) {
        const std::vector<Edge>& inputs = job.stages[stage].inputs;
        for (std::size_t side = 0; side < inputs.size(); ++side) {
            if (inputs[side].from == from)
                edges.emplace_back(stage, side, inputs[side]);
        }
    }
    return edges;
}

} // namespace

std::vector<bool> unchangedStages(const JobPlan& before, const JobPlan& edited) {
    std::vector<bool> none(edited.stages.size());
    if (!std::ranges::equal(before.tables, edited.tables, areReadAlike) || before.zone != edited.zone ||
        before.watermarkInterval != edited.watermarkInterval)
        return none;
    const auto factsOf = [](const StagePlan& stage) {
        return std::tie(stage.detail, stage.inputs, stage.followsClock, stage.takesUpdates, stage.givesUpdates);
    };
    std::vector<bool> isSame = none;
    for (StageId id = 0; id < edited.stages.size(); ++id) {
        const StagePlan& stage = edited.stages[id];
        isSame[id] = id < before.stages.size() && factsOf(stage) == factsOf(before.stages[id]) &&
                     stage.kind() != "sink" &&
                     std::ranges::all_of(stage.inputs, [&](const Edge& edge) { return isSame[edge.from]; }) &&
                     edgesOutOf(before, id) == edgesOutOf(edited, id);
        // A union numbers its lanes by all its inputs, and a stage on the clock has timers between the steps of the
        // others.
        if ((!isSame[id] && (stage.inputs.empty() || stage.kind() == "union")) || stage.followsClock)
            return none;
    }
    return std::ranges::any_of(before.stages, &StagePlan::followsClock) ? none : isSame;
}

} // namespace tidemark
