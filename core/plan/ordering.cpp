#include "plan/operators.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

DataType rankType() {
    return {.kind = TypeKind::BigInt, .isNullable = false};
}

std::vector<OrderKey> orderKeysOf(const Ordering& ordering, Intake& intake) {
    std::vector<OrderKey> keys = ordering.keys;
    for (std::size_t index = 0; index < keys.size(); ++index)
        keys[index].column = intake.columnOf(ordering.values[index]);
    return keys;
}

/// The fields of `input` on a stage whose first columns are their values.
Relation carriedInto(const Builder& builder, StageId stage, const Relation& input) {
    Relation carried{stage, input.fields};
    const Expressions columns = builder.columnsOf(stage);
    for (std::size_t index = 0; index < carried.fields.size(); ++index)
        carried.fields[index].value =
            substituted(Expression::ofColumn(index, {}, input.fields[index].value.span), columns);
    return carried;
}

const Node& frameOf(const Node& over, const Node* windows) {
    if (over[1].kind == Kind::Frame)
        return over[1];
    for (const Node& named : partsOf(windows)) {
        if (named[1].text == over[1].text)
            return named[0];
    }
    refuseAt(over[1].span, "The query has no WINDOW called {}.", spellName(over[1].text));
}

void readBounds(const Binder& binder, const Node& bounds, OverPlan& plan) {
    plan.countsRows = bounds.text == "ROWS";
    if (bounds[0].text == "FOLLOWING" || (bounds.parts.size() > 1 && bounds[1].text != "CURRENT ROW"))
        refuseAt(bounds.span, "On a stream, a frame must end at CURRENT ROW.");
    if (bounds[0].text == "CURRENT ROW") {
        refuseAt(bounds.span, "On a stream, a frame must begin with PRECEDING.");
    }
    const Node& distance = bounds[0][0];
    if (distance.kind == Kind::Name && syntax::upperCase(distance.text) == "UNBOUNDED")
        return;
    const Expression value = binder.bind(distance);
    const bool fits = plan.countsRows ? value.type.isInteger() : value.type.kind == TypeKind::DayInterval;
    const Value amount = fits ? constantValueOf(value).value_or(Value()) : Value();
    if (amount.isNull() || amount.integer() < 0)
        refuseAt(distance.span, "ROWS goes back by a whole number, and RANGE by an interval. Neither can be negative.");
    plan.preceding = amount.integer();
}

/// What an Over says about its rows, as columns of the intake.
struct Framing {
    OverPlan plan;
    std::vector<OrderKey> order;

    bool sharesStageWith(const Framing& other) const {
        const auto isSameKey = [](const OrderKey& a, const OrderKey& b) {
            return a.column == b.column && a.isDescending == b.isDescending;
        };
        return plan.key == other.plan.key && std::ranges::equal(order, other.order, isSameKey) &&
               plan.countsRows == other.plan.countsRows && plan.preceding == other.plan.preceding;
    }
};

Framing readFraming(const Binder& binder, const Node& over, const Node* windows, Intake& intake) {
    const Node& frame = frameOf(over, windows);
    Framing framing;
    if (const Node* partition = frame.find(Kind::PartitionBy)) {
        for (const Expression& key : binder.bindAll(partition->parts))
            framing.plan.key.push_back(intake.columnOf(key));
    }
    const Node* orderBy = frame.find(Kind::OrderBy);
    if (orderBy == nullptr)
        refuseAt(frame.span, "On a stream, OVER needs an ORDER BY.");
    Ordering ordering;
    for (const Node& item : orderBy->parts)
        ordering.add(item, binder.bind(item[0]));
    framing.order = orderKeysOf(ordering, intake);
    framing.plan.time = framing.order.front().column;
    framing.plan.countsRows = functionOf(over[0]) == "ROW_NUMBER";
    if (const Node* bounds = frame.find(Kind::Bounds))
        readBounds(binder, *bounds, framing.plan);
    return framing;
}

/// Why Flink would not run the stage as it is, or Tidemark would not.
std::optional<ScriptError> faultOfOver(const Builder& builder, const Stage& stage, const Framing& framing,
                                       const Node& over) {
    const Expression& time = (*stage.plan.inputs[0].projection)[framing.plan.time];
    const bool isPlain = framing.order.size() == 1 && !framing.order[0].isDescending;
    if (stage.facts.ranking && (!isPlain || time.type.attribute == TimeAttribute::None)) {
        return ScriptError{over.span,
                           "On a stream, such a ROW_NUMBER() needs a limit. Put the query in brackets, and add "
                           "a condition on the number, such as WHERE n <= 3."};
    }
    if (!isPlain)
        return ScriptError{over.span, "On a stream, OVER must be ordered by one time attribute, in ascending order."};
    if (time.type.attribute != TimeAttribute::None)
        return std::nullopt;
    Expression placed = time;
    placed.span = over[1].span;
    if (const Node* orderBy = over[1].find(Kind::OrderBy))
        placed.span = (*orderBy)[0][0].span;
    ScriptError error = builder.timeError(stage.plan.inputs[0].from, placed, "OVER");
    if (!framing.plan.preceding)
        error.reason = "Tidemark cannot run an OVER that updates its rows. Without that, " + error.reason;
    return error;
}

/// Narrows the ranks, if the condition compares the rank with a number.
bool narrow(Ranking& ranking, const Expression& condition, std::size_t rank) {
    if (condition.arguments.size() != 2)
        return false;
    const auto isRank = [&](const Expression& value) {
        const Expression& bare = value.calls("CAST") ? value.arguments.front() : value;
        return bare.isColumn() && bare.column == rank;
    };
    const bool isFlipped = !isRank(condition.arguments[0]);
    const Expression& other = condition.arguments[isFlipped ? 0 : 1];
    const Value limit = isRank(condition.arguments[isFlipped ? 1 : 0]) && other.type.isInteger()
                            ? constantValueOf(other).value_or(Value())
                            : Value();
    const std::string_view name = condition.name;
    if (limit.isNull() || (name != "=" && name != "<" && name != "<=" && name != ">" && name != ">="))
        return false;
    const std::int64_t number = std::clamp<std::int64_t>(limit.integer(), -1, INT32_MAX);
    const std::int64_t margin = name.ends_with('=') ? 0 : 1;
    if (name == "=" || name.starts_with(isFlipped ? '>' : '<'))
        ranking.last = std::min(ranking.last, number - margin);
    if (name == "=" || name.starts_with(isFlipped ? '<' : '>'))
        ranking.first = std::max(ranking.first, number + margin);
    return true;
}

Stage beginWindowRank(const Builder& builder, const Edge& edge, Ranking ranking, const WindowKeys& window, Span span) {
    const Expressions& columns = *edge.projection;
    WindowRankPlan plan{.windowEnd = ranking.key[window.end], .followsZone = window.facts.windowing->followsZone};
    plan.isDeduplication = ranking.last == 1 && ranking.order.size() == 1 &&
                           columns[ranking.order[0].column].type.attribute != TimeAttribute::None;
    const ColumnList key = ranking.key;
    std::erase_if(ranking.key, [&](std::size_t column) {
        return builder.factsOf(edge.from, columns[column]).role != WindowRole::None;
    });
    plan.ranking = std::move(ranking);
    Stage stage = builder.begin(plan, {edge}, span);
    builder.demandInserts(stage, "A ranking of windows");
    if (window.facts.followsClock)
        stage.facts.refusal = {span, "Flink cannot rank the rows of windows in processing time."};
    stage.facts.upsertKeys = {key};
    return stage;
}

/// Which way an update can move a value, as far as Flink can tell.
enum class Drift : std::uint8_t { None, Up, Down, Any };

Drift driftOf(const Builder& builder, StageId id, const Expression& value) {
    const StagePlan& stage = builder[id].plan;
    if (!stage.givesUpdates)
        return Drift::None;
    if (value.calls("CAST"))
        return driftOf(builder, id, value.arguments[0]);
    if (value.isColumn() && std::holds_alternative<FilterPlan>(stage.detail) && builder[id].facts.canOmitBefore)
        return driftOf(builder, stage.inputs[0].from, value);
    const auto* plan = std::get_if<AggregatePlan>(&stage.detail);
    if (!value.isColumn() || plan == nullptr || stage.takesUpdates)
        return Drift::Any;
    if (value.column < plan->key.size())
        return Drift::None;
    const std::string& name = plan->aggregates[value.column - plan->key.size()].name;
    return name == "COUNT" || name == "MAX" ? Drift::Up : name == "MIN" ? Drift::Down : Drift::Any;
}

/// A ranking of rows that can only move up takes them as upserts.
void takeUpsertsIfRising(const Builder& builder, Stage& stage) {
    auto& plan = std::get<RankPlan>(stage.plan.detail);
    Edge& edge = stage.plan.inputs[0];
    const auto rises = [&](const OrderKey& key) {
        const Drift drift = driftOf(builder, edge.from, (*edge.projection)[key.column]);
        return drift == Drift::None || drift == (key.isDescending ? Drift::Up : Drift::Down);
    };
    if (stage.plan.takesUpdates && !plan.ranking.order.empty() && std::ranges::all_of(plan.ranking.order, rises))
        plan.upsertKey = shortestOf(stage.facts.upsertKeys);
    edge.omitsUpdateBefore = !plan.upsertKey.empty();
}

/// Flink 2.1.0 plans each `ROW_NUMBER() = 1` as if it kept the first row, unless it has one descending key. It then
/// sends `+U` rows without their `-U`, and lets them into stages and sinks that take only inserts.
bool passesForInserts(const Ranking& ranking, bool isLimit) {
    if (isLimit)
        return ranking.order.empty();
    return ranking.last == 1 && (ranking.order.size() != 1 || !ranking.order[0].isDescending);
}

/// The stage gives the columns of the edge, and then the rank.
StageId addRanking(Builder& builder, const Edge& edge, const Ranking& ranking, bool isLimit, Span span) {
    const Expressions& columns = *edge.projection;
    Expressions keys;
    for (const std::size_t column : ranking.key)
        keys.push_back(columns[column]);
    const std::optional<WindowKeys> window = findWindowKeys(builder, edge.from, keys);
    const bool takesUpdates = builder[edge.from].plan.givesUpdates;
    const TimeAttribute time =
        ranking.order.size() == 1 ? columns[ranking.order[0].column].type.attribute : TimeAttribute::None;
    const bool isDeduplication =
        !isLimit && time != TimeAttribute::None && ranking.first == 1 && ranking.last == 1 && !takesUpdates;

    Stage stage;
    if (window) {
        stage = beginWindowRank(builder, edge, ranking, *window, span);
    } else if (isDeduplication) {
        const OrderKey& order = ranking.order[0];
        stage = builder.begin(DedupPlan{ranking.key,
                                        time == TimeAttribute::Event ? std::optional(order.column) : std::nullopt,
                                        order.isDescending},
                              {edge}, span);
        if (order.isDescending)
            builder.beginUpdates(stage);
        stage.facts.upsertKeys = {ranking.key};
    } else {
        stage = builder.begin(RankPlan{ranking}, {edge}, span);
        if (takesUpdates || !passesForInserts(ranking, isLimit))
            builder.beginUpdates(stage);
        std::erase_if(stage.facts.upsertKeys, [&](const ColumnList& key) { return !isWithin(ranking.key, key); });
        takeUpsertsIfRising(builder, stage);
        // Flink's rows do not hold their processing time, so they all tie on it.
        std::erase_if(std::get<RankPlan>(stage.plan.detail).ranking.order, [&](const OrderKey& key) {
            return columns[key.column].type.attribute == TimeAttribute::Processing;
        });
        if (!isLimit && ranking.last == 1)
            stage.facts.upsertKeys.clear();
        stage.facts.upsertKeys.insert(stage.facts.upsertKeys.begin(), ranking.key);
    }
    if (ranking.first != ranking.last)
        stage.facts.upsertKeys.front().push_back(columns.size());
    for (ColumnFacts& facts : window ? std::span<ColumnFacts>() : std::span(stage.facts.columns))
        facts.role = WindowRole::None;
    Builder::addColumn(stage, "ROW_NUMBER", rankType());
    return builder.add(std::move(stage));
}

} // namespace

void Ordering::add(const Node& item, Expression value) {
    const auto says = [&](std::string_view words) {
        return std::any_of(item.parts.begin() + 1, item.parts.end(),
                           [&](const Node& part) { return part.text == words; });
    };
    const TypeKind kind = value.type.kind;
    if (kind == TypeKind::Map || kind == TypeKind::Multiset)
        refuseAt(item.span, "Values of the type {} have no order.", describe(value.type));
    values.push_back(std::move(value));
    keys.push_back({0, says("DESC"), says("NULLS LAST") || (says("DESC") && !says("NULLS FIRST"))});
}

Relation planOver(Builder& builder, const Relation& input, std::span<const Node* const> overs, const Node* windows,
                  const Fields* ungrouped) {
    const Binder binder(builder, input.fields, ungrouped);
    Intake intake(input, input.values());
    Framing framing = readFraming(binder, *overs.front(), windows, intake);
    for (const Node* over : overs) {
        if (!readFraming(binder, *over, windows, intake).sharesStageWith(framing)) {
            refuseAt(over->span, "On a stream, all OVER clauses of one SELECT must be the same. Move this one into a "
                                 "query of its own.");
        }
        const Node& call = (*over)[0];
        const std::string name = functionOf(call);
        if (name == "LEAD")
            refuseAt(call.span, "A stream has not brought the next row yet, so Flink has no LEAD for it. Use LAG.");
        if (!isAggregate(name))
            refuseAt(call.span, "Tidemark cannot run {} with OVER.", name);
        const Expression order = Expression::ofColumn(framing.plan.time, intake.columns()[framing.plan.time].type);
        framing.plan.aggregates.push_back(name == "RANK" || name == "DENSE_RANK"
                                              ? bindAggregate(name, {order}, call.span)
                                              : bindAggregateCall(binder, call, intake));
        // Here Flink divides a SUM by a COUNT, so the total of an average has the type of its values.
        if (AggregateCall& last = framing.plan.aggregates.back(); name == "AVG" && last.type.kind != TypeKind::Decimal)
            last.formulas[0].type = last.type;
        framing.plan.aggregates.back().retracts = framing.plan.preceding.has_value();
        if (framing.plan.preceding && !canRetract(framing.plan.aggregates.back()))
            refuseAt(call.span, "{} cannot take a row back, so its frame must begin at UNBOUNDED PRECEDING.", name);
    }

    Stage stage = builder.begin(framing.plan, {intake.edge()}, overs.front()->span);
    stage.plan.followsClock = intake.columns()[framing.plan.time].type.attribute == TimeAttribute::Processing;
    const std::string& function = framing.plan.aggregates[0].name;
    if (overs.size() == 1 && (function == "ROW_NUMBER" || function.ends_with("RANK")))
        stage.facts.ranking = {framing.plan.key, framing.order, 1, INT64_MAX};
    stage.facts.refusal = faultOfOver(builder, stage, framing, *overs.front());
    builder.demandInserts(stage, "OVER");
    for (ColumnFacts& facts : stage.facts.columns)
        facts.role = WindowRole::None;
    for (const AggregateCall& call : framing.plan.aggregates)
        Builder::addColumn(stage, call.name, withoutAttribute(call.type));

    Relation result = carriedInto(builder, builder.add(std::move(stage)), input);
    for (std::size_t index = 0; const Expression& column : builder.columnsOf(result.stage, intake.columns().size()))
        result.fields.push_back({.value = column, .node = overs[index++]});
    return result;
}

Relation refineRanking(Builder& builder, const Relation& numbered, Expressions& conditions) {
    const Stage& over = builder[numbered.stage];
    Ranking ranking = *over.facts.ranking;
    Expressions others = conditions;
    std::erase_if(others, [&](const Expression& each) { return narrow(ranking, each, over.plan.columns.size() - 1); });
    if (others.size() == conditions.size())
        return numbered;
    if (ranking.last == INT64_MAX)
        refuseAt(conditions.front().span, "A ranking needs a last place. Add a condition such as n <= 10.");
    if (std::get<OverPlan>(over.plan.detail).aggregates[0].name != "ROW_NUMBER")
        refuseAt(over.plan.span, "On a stream, only ROW_NUMBER() can rank rows. Write that in place of this function.");
    if (ranking.last < 1)
        refuseAt(conditions.front().span, "Ranks count from 1, so no row can meet this condition.");
    conditions = std::move(others);
    return {addRanking(builder, over.plan.inputs[0], ranking, false, over.plan.span), numbered.fields};
}

Relation planOrder(Builder& builder, const Relation& input, const Ordering& ordering, std::optional<std::int64_t> limit,
                   std::int64_t offset, Span span) {
    Intake intake(input, input.values());
    const std::vector<OrderKey> order = orderKeysOf(ordering, intake);
    if (limit) {
        const StageId limited =
            addRanking(builder, intake.edge(), {{}, order, offset + 1, offset + *limit}, true, span);
        // After a LIMIT, Flink knows only the upsert keys that hold all that it is ordered by.
        std::erase_if(builder.stages()[limited].facts.upsertKeys, [&](const ColumnList& key) {
            return !std::ranges::all_of(order, [&](const OrderKey& each) { return isWithin({each.column}, key); });
        });
        return carriedInto(builder, limited, input);
    }
    if (offset > 0 || order.empty())
        refuseAt(span, "On a stream, OFFSET needs a LIMIT.");
    const TimeAttribute time = ordering.values.front().type.attribute;
    if (time == TimeAttribute::None)
        throw builder.timeError(input.stage, ordering.values.front(),
                                "A stream has no end, so without a LIMIT, ORDER BY");
    if (order.front().isDescending)
        refuseAt(span, "A stream has no end, so without a LIMIT, its time can be sorted only in ascending order.");
    Stage stage = builder.begin(SortPlan{order}, {intake.edge()}, span);
    stage.plan.followsClock = time == TimeAttribute::Processing;
    builder.demandInserts(stage, "ORDER BY");
    return carriedInto(builder, builder.add(std::move(stage)), input);
}

} // namespace tidemark::plan
