#include "plan/finishing.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

constexpr std::size_t kMostStages = 200;

/// A flag for each column.
using Needs = std::vector<bool>;

/// Says which of the columns that reach a stage it needs, given those that are needed of the ones that it gives.
/// The columns of a join's two sides are counted through.
struct NeedsFinder {
    const Needs& given;
    Needs& taken;

    void pass() const {
        for (std::size_t column = 0; column < std::min(given.size(), taken.size()); ++column)
            taken[column] = taken[column] || given[column];
    }
    void need(const ColumnList& columns, std::size_t offset = 0) const {
        for (const std::size_t column : columns)
            taken[column + offset] = true;
    }
    void need(const std::vector<OrderKey>& order) const {
        for (const OrderKey& key : order)
            taken[key.column] = true;
    }
    /// Their results start at the column `first`.
    void need(std::vector<AggregateCall>& calls, std::size_t first) const {
        for (AggregateCall& call : calls) {
            if (!given[first++])
                call = bindAggregate("MAX", {Expression::ofConstant({}, {TypeKind::Int})}, {});
            for (const Expression& argument : call.arguments)
                markColumns(argument, taken);
            if (call.filter)
                taken[*call.filter] = true;
        }
    }
    void need(const Pairing& pairing, const std::array<std::size_t, 2>* times = nullptr) const {
        pass();
        need(pairing.keys[0]);
        need(pairing.keys[1], pairing.widths[0]);
        if (pairing.condition)
            markColumns(*pairing.condition, taken);
        if (times != nullptr)
            need({(*times)[0], (*times)[1] + pairing.widths[0]});
    }
    void need(const Ranking& ranking) const {
        pass();
        need(ranking.key);
        need(ranking.order);
    }

    void operator()(SourcePlan& /*plan*/) const {}
    void operator()(ValuesPlan& /*plan*/) const {}
    void operator()(UnionPlan& /*plan*/) const { pass(); }
    void operator()(SinkPlan& /*plan*/) const { taken.assign(taken.size(), true); }
    void operator()(JoinPlan& plan) const {
        need(plan.pairing);
        need(plan.upsertKeys[0]);
        need(plan.upsertKeys[1], plan.pairing.widths[0]);
    }
    void operator()(LookupJoinPlan& plan) const { need(plan.pairing); }
    void operator()(WindowJoinPlan& plan) const { need(plan.pairing, &plan.windowEnds); }
    void operator()(IntervalJoinPlan& plan) const { need(plan.pairing, &plan.times); }
    void operator()(TemporalJoinPlan& plan) const { need(plan.pairing, &plan.times); }
    void operator()(NormalizePlan& plan) const { need(Ranking{plan.key}); }
    void operator()(SortPlan& plan) const { need(Ranking{{}, plan.order}); }
    void operator()(FilterPlan& plan) const {
        pass();
        markColumns(plan.condition, taken);
    }
    void operator()(UnnestPlan& plan) const {
        pass();
        markColumns(plan.collection, taken);
    }
    void operator()(AssignPlan& plan) const {
        pass();
        markColumns(plan.time, taken);
        for (const Expression& key : plan.key)
            markColumns(key, taken);
    }
    void operator()(WindowPlan& plan) const {
        need(plan.key);
        taken[plan.time] = true;
        need(plan.aggregates, plan.key.size());
    }
    void operator()(AggregatePlan& plan) const {
        need(plan.key);
        need(plan.aggregates, plan.key.size());
    }
    void operator()(OverPlan& plan) const {
        need(Ranking{plan.key, {{plan.time}}});
        need(plan.aggregates, taken.size());
    }
    void operator()(WindowRankPlan& plan) const {
        need(plan.ranking);
        taken[plan.windowEnd] = true;
    }
    void operator()(RankPlan& plan) const {
        need(plan.ranking);
        need(plan.upsertKey);
        plan.hidesRank = !given.back() || plan.ranking.first == plan.ranking.last;
    }
    void operator()(DedupPlan& plan) const {
        need(Ranking{plan.key});
        if (plan.time)
            taken[*plan.time] = true;
    }
};

/// A processing time is not stored. It is the clock whenever it is read.
void readClockAnew(Expression& value) {
    if (value.isColumn() && value.type.attribute == TimeAttribute::Processing)
        value = bindCall("PROCTIME", {}, value.span);
    std::ranges::for_each(value.arguments, readClockAnew);
}

void checkClockJoin(const StagePlan& stage, const Needs& taken) {
    const bool isClockJoin = stage.followsClock && std::holds_alternative<IntervalJoinPlan>(stage.detail);
    for (std::size_t column = 0; isClockJoin && column < taken.size(); ++column) {
        if (taken[column] && stage.columns[column].type.attribute == TimeAttribute::Event) {
            refuseAt(stage.span,
                     "An interval join in processing time cannot pass on the event time {}. Cast it to a plain "
                     "timestamp before the join.",
                     stage.columns[column].name);
        }
    }
}

/// Flink's updates then differ from those of the same ranking with its rank, in ways that Tidemark does not follow.
void checkRankRange(const StagePlan& stage) {
    const auto* rank = std::get_if<RankPlan>(&stage.detail);
    if (rank != nullptr && stage.takesUpdates && rank->hidesRank && rank->ranking.first > 1 &&
        rank->ranking.first < rank->ranking.last)
        refuseAt(stage.span, "Tidemark cannot run a ranking of updated rows that starts after the first rank, unless "
                             "the query selects the rank. Add it to the columns.");
}

std::size_t widthTakenBy(const StagePlan& stage, const std::vector<Needs>& needs) {
    const bool isUnion = std::holds_alternative<UnionPlan>(stage.detail);
    std::size_t width = 0;
    for (const Edge& edge : stage.inputs)
        width = (isUnion ? 0 : width) + (edge.projection ? edge.projection->size() : needs[edge.from].size());
    return width;
}

/// Returns which columns of each stage are read.
std::vector<Needs> dropUnreadColumns(std::vector<StagePlan>& stages) {
    std::vector<Needs> needs;
    needs.reserve(stages.size());
    for (const StagePlan& stage : stages)
        needs.emplace_back(stage.columns.size());
    for (std::size_t id = stages.size(); id-- > 0;) {
        StagePlan& stage = stages[id];
        const bool isUnion = std::holds_alternative<UnionPlan>(stage.detail);
        Needs taken(widthTakenBy(stage, needs));
        std::visit(NeedsFinder{needs[id], taken}, stage.detail);
        checkClockJoin(stage, taken);
        checkRankRange(stage);
        if (auto* filter = std::get_if<FilterPlan>(&stage.detail))
            readClockAnew(filter->condition);

        auto isTaken = taken.begin();
        for (Edge& edge : stage.inputs) {
            isTaken = isUnion ? taken.begin() : isTaken;
            if (!edge.projection) {
                std::transform(taken.begin(), taken.end(), needs[edge.from].begin(), needs[edge.from].begin(),
                               std::logical_or());
                continue;
            }
            for (Expression& column : *edge.projection) {
                if (!*isTaken++)
                    column = Expression::ofConstant({}, column.type, column.span);
                readClockAnew(column);
                markColumns(column, needs[edge.from]);
            }
        }
    }
    return needs;
}

/// Whether anything reads a metadata column of the table that a normalize stage takes.
bool readsMetadata(Builder& builder, const std::vector<bool>& isUsed, std::size_t id, const TablePlan& table) {
    if (table.metadata.empty())
        return false;
    std::vector<StagePlan> trial;
    for (const Stage& stage : builder.stages())
        trial.push_back(isUsed[trial.size()] ? stage.plan : StagePlan{UnionPlan{}});
    const Needs needs = dropUnreadColumns(trial)[id];
    return std::find(needs.begin() + std::ssize(table.physical), needs.end(), true) != needs.end();
}

/// Flink does not normalize upserts whose `-U` rows nothing needs, unless their metadata is read.
void skipNormalizing(Builder& builder, std::vector<bool>& isUsed, std::size_t id, const std::vector<Edge*>& outlets) {
    const StageId source = builder.stages()[id].plan.inputs[0].from;
    const TablePlan& table = builder.tables()[std::get<SourcePlan>(builder[source].plan.detail).table];
    if (table.changes != TableChanges::Upserts || readsMetadata(builder, isUsed, id, table))
        return;
    isUsed[id] = false;
    for (Edge* edge : outlets)
        edge->from = source;
}

bool needsUpdateBefore(const StagePlan::Detail& detail) {
    const auto* filter = std::get_if<FilterPlan>(&detail);
    return std::holds_alternative<AggregatePlan>(detail) || std::holds_alternative<RankPlan>(detail) ||
           std::holds_alternative<WindowPlan>(detail) || (filter != nullptr && filter->pairsUpdates);
}

/// A stage that only hands updates on needs no `-U` rows if the stages after it need none.
void omitNeedlessBefores(Builder& builder, std::vector<bool>& isUsed) {
    std::deque<Stage>& stages = builder.stages();
    std::vector<std::vector<Edge*>> outlets(stages.size());
    for (std::size_t id = stages.size(); id-- > 0;) {
        StagePlan& stage = stages[id].plan;
        if (!isUsed[id])
            continue;
        const bool isNeedless = !outlets[id].empty() && std::ranges::all_of(outlets[id], &Edge::omitsUpdateBefore) &&
                                !needsUpdateBefore(stage.detail);
        if (isNeedless && std::holds_alternative<NormalizePlan>(stage.detail))
            skipNormalizing(builder, isUsed, id, outlets[id]);
        auto* join = std::get_if<JoinPlan>(&stage.detail);
        for (std::size_t side = 0; side < stage.inputs.size(); ++side) {
            Edge& edge = stage.inputs[side];
            const Stage& before = stages[edge.from];
            edge.omitsUpdateBefore |= isNeedless && before.plan.givesUpdates && before.facts.canOmitBefore;
            if (join != nullptr && !edge.omitsUpdateBefore)
                join->upsertKeys[side].clear();
            outlets[edge.from].push_back(&edge);
        }
    }
}

/// The table that a lookup join asks. Only filters may lie between the two.
TablePlan& askedTable(JobPlan& job, const StagePlan& join) {
    const StagePlan* stage = &job.stages[join.inputs[1].from];
    while (std::holds_alternative<FilterPlan>(stage->detail))
        stage = &job.stages[stage->inputs[0].from];
    const auto* source = std::get_if<SourcePlan>(&stage->detail);
    if (source == nullptr || job.tables[source->table].option("connector") == "kafka" ||
        job.tables[source->table].changes != TableChanges::Inserts) {
        refuseAt(join.span,
                 "With a processing time, FOR SYSTEM_TIME AS OF needs a table that can be asked for a key, such "
                 "as a 'jdbc' one. For a stream of versions, use an event time.");
    }
    return job.tables[source->table];
}

void markLookups(JobPlan& job) {
    for (const StagePlan& stage : job.stages) {
        if (std::holds_alternative<LookupJoinPlan>(stage.detail))
            askedTable(job, stage).isLookup = true;
    }
    std::vector<bool> isAsked;
    for (const StagePlan& stage : job.stages) {
        const auto* source = std::get_if<SourcePlan>(&stage.detail);
        const bool isFilter = std::holds_alternative<FilterPlan>(stage.detail);
        isAsked.push_back(source != nullptr ? job.tables[source->table].isLookup
                                            : isFilter && isAsked[stage.inputs[0].from]);
        const bool asks = std::holds_alternative<LookupJoinPlan>(stage.detail);
        for (const Edge& edge : std::span(stage.inputs).first(asks ? 1 : stage.inputs.size())) {
            if (isAsked[edge.from] && !isFilter)
                refuseAt(stage.span, "Tidemark cannot read one table both as a stream and by a lookup join.");
        }
    }
}

void checkColumns(const StageFacts& facts, const Needs& isRead) {
    for (std::size_t column = 0; column < facts.columns.size(); ++column) {
        if (facts.columns[column].refusal && column < isRead.size() && isRead[column])
            throw ScriptError(*facts.columns[column].refusal);
    }
}

void addTable(JobPlan& job, SourcePlan& source, TablePlan table, const ScriptSettings& settings) {
    if (std::ranges::count(job.tables, table.name, &TablePlan::name) > 0) {
        refuseAt(table.span, "Tidemark cannot read two tables called {}, or one with two sets of options.",
                 spellName(table.name));
    }
    settings.applyTo(table, source.watermark.has_value());
    // Without ticks, no watermark is ever sent.
    if (settings.watermarkInterval() == kZeroDuration && !table.sendsWatermarkAtOnce)
        source.watermark.reset();
    source.table = job.tables.size();
    job.tables.push_back(std::move(table));
}

} // namespace

JobPlan finishPlan(Builder& builder, const std::vector<StageId>& sinks) {
    std::deque<Stage>& all = builder.stages();
    std::vector<bool> isUsed(all.size());
    for (const StageId sink : sinks)
        isUsed[sink] = true;
    for (std::size_t id = all.size(); id-- > 0;) {
        for (const Edge& edge : all[id].plan.inputs)
            isUsed[edge.from] = isUsed[edge.from] || isUsed[id];
    }
    omitNeedlessBefores(builder, isUsed);

    const ScriptSettings& settings = builder.settings();
    JobPlan job{
        .script = std::string(builder.script()), .zone = settings.zone(), .parallelism = settings.parallelism()};
    if (settings.watermarkInterval() > kZeroDuration)
        job.watermarkInterval = settings.watermarkInterval();
    std::vector<StageId> newIds(all.size());
    for (std::size_t id = 0; id < all.size(); ++id) {
        if (!isUsed[id])
            continue;
        if (all[id].facts.refusal)
            throw ScriptError(*all[id].facts.refusal);
        if (job.stages.size() == kMostStages)
            refuseAt(all[id].plan.span, "The job has more than {} stages, which is the most that Tidemark runs.",
                     kMostStages);
        newIds[id] = static_cast<StageId>(job.stages.size());
        StagePlan& stage = job.stages.emplace_back(std::move(all[id].plan));
        for (Edge& edge : stage.inputs)
            edge.from = newIds[edge.from];
        if (auto* source = std::get_if<SourcePlan>(&stage.detail))
            addTable(job, *source, builder.tables()[source->table], settings);
    }
    markLookups(job);
    if (std::ranges::all_of(job.tables, &TablePlan::isLookup))
        refuseAt(job.stages.back().span, "Tidemark cannot run a job that reads no stream.");
    const std::vector<Needs> needs = dropUnreadColumns(job.stages);
    for (std::size_t id = 0; id < all.size(); ++id) {
        if (isUsed[id])
            checkColumns(all[id].facts, needs[newIds[id]]);
    }
    settings.checkAgainst(job);
    return job;
}

} // namespace tidemark::plan
