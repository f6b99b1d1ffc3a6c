#include "model/time_text.h"
#include "plan/operators.h"

#include <algorithm>
#include <numeric>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

constexpr std::size_t kMostGroupingSets = 64;

/// A `GROUP BY`, as expressions over its input.
struct Grouping {
    Relation input;
    Expressions keys;
    /// Each lists places in `keys`. There are several only with `GROUPING SETS`, `ROLLUP` or `CUBE`.
    std::vector<ColumnList> sets{1};
    std::optional<Windowing> windowing;
    Expression time;
    Span span;
};

ColumnList addKeys(Builder& builder, Grouping& grouping, const Node& item) {
    Intake keys(grouping.input, std::move(grouping.keys));
    ColumnList places;
    for (const Node& part : partsOfRow(item))
        places.push_back(keys.columnOf(Binder(builder, grouping.input.fields).bind(part)));
    grouping.keys = keys.columns();
    return places;
}

/// The sets of keys that one item of a `GROUP BY` stands for.
std::vector<ColumnList> setsOf(Builder& builder, Grouping& grouping, const Node& item) {
    const std::string function = functionOf(item);
    if (function != "GROUPING SETS" && function != "ROLLUP" && function != "CUBE")
        return {addKeys(builder, grouping, item)};
    std::vector<ColumnList> sets(function == "GROUPING SETS" ? 0 : 1);
    for (const Node& part : item.parts) {
        const ColumnList keys = addKeys(builder, grouping, part);
        std::vector<ColumnList> added =
            function == "CUBE" ? sets : std::vector<ColumnList>(1, function == "ROLLUP" ? sets.back() : ColumnList());
        for (ColumnList& set : added) {
            set.insert(set.end(), keys.begin(), keys.end());
            sets.push_back(std::move(set));
        }
        if (sets.size() > kMostGroupingSets)
            break;
    }
    return sets;
}

void readGroupBy(Builder& builder, Grouping& grouping, const Node& groupBy) {
    for (const Node& item : groupBy.parts) {
        if (const std::string function = functionOf(item);
            function == "TUMBLE" || function == "HOP" || function == "SESSION") {
            if (grouping.windowing)
                refuseAt(item.span, "A query can group by only one window.");
            grouping.time = readGroupWindow(builder, grouping.input, item, grouping.windowing.emplace());
            continue;
        }
        std::vector<ColumnList> product;
        for (const ColumnList& more : setsOf(builder, grouping, item)) {
            for (ColumnList set : grouping.sets) {
                set.insert(set.end(), more.begin(), more.end());
                product.push_back(std::move(set));
            }
        }
        if (product.size() > kMostGroupingSets || product.empty())
            refuseAt(item.span, "Tidemark groups by 1 to {} sets of keys at once.", kMostGroupingSets);
        grouping.sets = std::move(product);
    }
}

/// Flink lets an aggregate put the rows into their windows itself, unless something between the two reads the bounds,
/// or its sessions have other keys. If it can, this returns the stage that would have done it, and lets the edge come
/// from before that.
const AssignPlan* skipAssigning(Builder& builder, Edge& edge, const ColumnList& key) {
    const Stage* stage = &builder[edge.from];
    std::vector<const StagePlan*> filters;
    for (; std::holds_alternative<FilterPlan>(stage->plan.detail); stage = &builder[stage->plan.inputs[0].from])
        filters.insert(filters.begin(), &stage->plan);
    const auto* assign = std::get_if<AssignPlan>(&stage->plan.detail);
    if (assign == nullptr)
        return nullptr;
    const auto isKey = [&](const Expression& part) {
        return std::ranges::any_of(key, [&](std::size_t column) { return isSame((*edge.projection)[column], part); });
    };
    if (!assign->windowing.settings.isAligned() &&
        (!filters.empty() || assign->key.size() != key.size() || !std::ranges::all_of(assign->key, isKey)))
        return nullptr;
    const auto readsBounds = [&](const Expression& value) {
        return readsAnyOf(value, stage->plan.columns.size() - 3, SIZE_MAX);
    };
    const auto conditionOf = [](const StagePlan* filter) { return std::get<FilterPlan>(filter->detail).condition; };
    if (std::ranges::any_of(*edge.projection, readsBounds) || std::ranges::any_of(filters, readsBounds, conditionOf))
        return nullptr;
    edge.from = stage->plan.inputs[0].from;
    for (const StagePlan* filter : filters)
        edge.from = builder.add(builder.begin(filter->detail, {{edge.from}}, filter->span));
    return assign;
}

/// Builds the stage of a grouping. Its columns are the keys, then the aggregates, and then the bounds of a window.
class GroupingPlanner {
public:
    GroupingPlanner(Builder& builder, Grouping grouping) : m_builder(builder), m_grouping(std::move(grouping)) {
        m_windowKeys =
            m_grouping.windowing ? std::nullopt : findWindowKeys(builder, m_grouping.input.stage, m_grouping.keys);
        const auto isInEverySet = [&](std::size_t key) {
            return std::ranges::all_of(m_grouping.sets, [&](const ColumnList& set) { return isWithin({key}, set); });
        };
        if (m_windowKeys && !(isInEverySet(m_windowKeys->start) && isInEverySet(m_windowKeys->end)))
            m_windowKeys.reset();
        for (std::size_t index = 0; index < m_grouping.keys.size(); ++index) {
            if (roleOf(index) == WindowRole::None)
                m_key.push_back(m_intake.columnOf(m_grouping.keys[index]));
        }
    }

    Intake& intake() { return m_intake; }
    void add(AggregateCall call, const Node* node) {
        m_calls.push_back(std::move(call));
        m_nodes.push_back(node);
    }

    /// The first fields are the keys, in order.
    Relation finish(const StagedParts& parts) {
        Edge edge = m_intake.edge();
        const bool isWindowed = m_windowKeys || m_grouping.windowing;
        WindowPlan window = isWindowed ? planWindow(edge) : WindowPlan();
        if (m_grouping.sets.size() > 1)
            edge = {expand(edge)};
        for (AggregateCall& call : m_calls)
            call.retracts = m_builder[edge.from].plan.givesUpdates;
        window.key = m_key;
        window.aggregates = m_calls;
        Stage stage = isWindowed ? m_builder.begin(window, {edge}, m_grouping.span)
                                 : m_builder.begin(AggregatePlan{m_key, m_calls}, {edge}, m_grouping.span);
        describeColumns(stage, isWindowed ? &window : nullptr);
        return fieldsOf(m_builder.add(std::move(stage)), parts, window.windowing.isAttached);
    }

private:
    WindowRole roleOf(std::size_t key) const {
        return m_windowKeys ? m_builder.factsOf(m_grouping.input.stage, m_grouping.keys[key]).role : WindowRole::None;
    }

    WindowPlan planWindow(Edge& edge) {
        WindowPlan plan;
        if (m_grouping.windowing) {
            plan.windowing = *m_grouping.windowing;
            m_timeType = m_grouping.time.type;
        } else if (const AssignPlan* assign = skipAssigning(m_builder, edge, m_key)) {
            checkSlicing(*assign);
            plan.windowing = assign->windowing;
            m_grouping.time = assign->time;
            m_timeType = assign->time.type;
        } else {

            plan.windowing = *m_windowKeys->facts.windowing;
            if (m_windowKeys->facts.followsClock && !plan.windowing.settings.isAligned())
                refuseAt(m_grouping.span, "Tidemark cannot run sessions in processing time unless a GROUP BY of their "
                                          "own keys follows at once.");
            plan.windowing.isAttached = true;
            m_grouping.time = m_grouping.keys[m_windowKeys->end];
            m_timeType = m_windowKeys->facts.windowedTime;
            m_key.push_back(edge.projection->size());
            edge.projection->push_back(m_grouping.keys[m_windowKeys->start]);
        }
        plan.time = edge.projection->size();
        edge.projection->push_back(m_grouping.time);
        const bool merges = plan.windowing.settings.type != WindowType::Tumbling;
        for (std::size_t index = 0; index < m_calls.size() && merges && !plan.windowing.isAttached; ++index) {
            if (!canMerge(m_calls[index])) {
                refuseAt(m_nodes[index]->span,
                         "Flink adds these windows up from parts, which it cannot do with {}. Use "
                         "tumbling windows, or another aggregate.",
                         m_calls[index].name);
            }
        }
        return plan;
    }

    static void checkSlicing(const AssignPlan& assign) {
        const WindowSettings& settings = assign.windowing.settings;
        if (settings.type == WindowType::Sliding && settings.size % settings.slide != kZeroDuration) {
            refuseAt(assign.time.span,
                     "To aggregate hopping windows, their size must be a multiple of their slide, but {} "
                     "is no multiple of {}. The slide comes first.",
                     formatDuration(settings.size), formatDuration(settings.slide));
        }
    }

    /// Sends each row once for each set of keys, with NULL for the other keys, and the number of the set as a last key.
    StageId expand(const Edge& edge) {
        std::vector<Relation> copies;
        Expressions keys;
        for (const std::size_t column : m_key)
            keys.push_back((*edge.projection)[column]);
        for (const ColumnList& set : m_grouping.sets) {
            Relation& copy = copies.emplace_back(edge.from);
            for (const Expression& column : *edge.projection)
                copy.fields.push_back({"", column});
            for (const Expression& key : keys) {
                const bool isIn =
                    std::ranges::any_of(set, [&](std::size_t each) { return isSame(m_grouping.keys[each], key); });
                copy.fields.push_back({"", isIn ? key : Expression::ofConstant({}, key.type)});
                copy.fields.back().value.type.attribute = TimeAttribute::None;
            }
            copy.fields.push_back({"", Expression::ofConstant(Value::ofWhole(copies.size() - 1), {TypeKind::Int})});
        }
        m_key.resize(keys.size() + 1);
        std::iota(m_key.begin(), m_key.end(), edge.projection->size());
        return planUnion(m_builder, copies, m_grouping.span).stage;
    }

    void describeColumns(Stage& stage, const WindowPlan* window) const {
        const Stage taken = stage;
        stage.plan.columns.clear();
        stage.facts.columns.clear();
        for (const std::size_t column : m_key)
            Builder::addColumn(stage, taken.plan.columns[column].name, taken.plan.columns[column].type);
        for (std::size_t index = 0; index < m_calls.size(); ++index) {
            if (stage.plan.takesUpdates && !canRetract(m_calls[index]))
                refuseAt(m_nodes[index]->span, "{} cannot take a row back, but its rows may be updated.",
                         m_calls[index].name);
            const Expressions& arguments = m_calls[index].arguments;
            Builder::addColumn(stage, m_calls[index].name, withoutAttribute(m_calls[index].type),
                               {.whyNoTime = "It is the result of an aggregate, which is a plain timestamp.",
                                .looksLikeTime = m_calls[index].type.isTimestamp() &&
                                                 arguments[0].type.attribute != TimeAttribute::None});
        }
        m_builder.forgetTimes(stage,
                              "A key of a GROUP BY is a plain timestamp. Only window_time stays a time attribute.");
        ColumnList key(m_key.size());
        std::iota(key.begin(), key.end(), 0);
        stage.facts.upsertKeys = {key};
        if (window == nullptr) {
            m_builder.beginUpdates(stage);
            return;
        }
        const std::size_t start = stage.plan.columns.size();
        addWindowColumns(stage, window->windowing, m_timeType);
        if (window->windowing.isAttached)
            stage.facts.columns[attachedStart()] = stage.facts.columns[start];
        stage.facts.upsertKeys = {key, key};
        stage.facts.upsertKeys[0].push_back(start);
        stage.facts.upsertKeys[1].push_back(start + 1);
        stage.plan.givesUpdates = false;
        stage.plan.followsClock = m_timeType.attribute == TimeAttribute::Processing;
    }

    /// The start of a window that the rows had already is a key like any other.
    std::size_t attachedStart() const { return m_key.size() - (m_grouping.sets.size() > 1 ? 2 : 1); }

    /// `GROUPING(a, b)` has a bit for each of its keys that the row's set lacks.
    Expression groupingBits(const Node& call, const Expression& set) const {
        Expressions bits;
        for (const ColumnList& keys : m_grouping.sets) {
            std::int64_t number = 0;
            for (const Expression& key : Binder(m_builder, m_grouping.input.fields).bindAll(call.parts)) {
                const auto isKey = [&](std::size_t each) { return isSame(m_grouping.keys[each], key); };
                number = (number * 2 + (std::ranges::any_of(keys, isKey) ? 0 : 1)) % (std::int64_t{1} << 62);
            }
            bits.push_back(Expression::ofConstant(Value::ofWhole(number), {TypeKind::BigInt}));
        }
        if (bits.size() == 1)
            return bits.front();
        const Expression place = bindCall("+", {set, numberLiteral("1", call.span)}, call.span);
        return bindCall("ITEM", {bindCall("ARRAY", std::move(bits), call.span), place}, call.span);
    }

    Relation fieldsOf(StageId id, const StagedParts& parts, bool isAttached) const {
        const Expressions columns = m_builder.columnsOf(id);
        const auto bound = [&](WindowRole role) {
            const std::size_t start = m_key.size() + m_calls.size();
            return columns[role == WindowRole::Start && isAttached ? attachedStart()
                                                                   : start + static_cast<std::size_t>(role) - 1];
        };
        Relation grouped{id};
        for (std::size_t index = 0, next = 0; index < m_grouping.keys.size(); ++index) {
            const WindowRole role = roleOf(index);
            grouped.fields.push_back({.value = role == WindowRole::None ? columns[next++] : bound(role),
                                      .groupedAs = m_grouping.keys[index]});
        }
        for (std::size_t index = 0; index < m_calls.size(); ++index)
            grouped.fields.push_back({.value = columns[m_key.size() + index], .node = m_nodes[index]});
        for (const Node* call : parts.aggregates) {
            if (functionOf(*call) == "GROUPING")
                grouped.fields.push_back(
                    {.value = groupingBits(*call, m_key.empty() ? Expression() : columns[m_key.size() - 1]),
                     .node = call});
        }
        for (const Node* call : parts.windowBounds) {
            checkBound(*call);
            grouped.fields.push_back({.value = bound(groupWindowRoleOf(*call)), .node = call});
        }
        return grouped;
    }

    void checkBound(const Node& call) const {
        if (functionOf(call).ends_with("_ROWTIME") && m_timeType.attribute == TimeAttribute::Processing)
            refuseAt(call.span, "Windows in processing time have no event time. Write _PROCTIME in place of _ROWTIME.");
        Node window = call;
        window.text = call.text.substr(0, call.text.find('_'));
        Windowing windowing;
        if (!m_grouping.windowing ||
            !isSame(readGroupWindow(m_builder, m_grouping.input, window, windowing), m_grouping.time) ||
            windowing.settings != m_grouping.windowing->settings)
            refuseAt(call.span, "{} needs a {}(…) with the same arguments in the GROUP BY.", call.text, window.text);
    }

    Builder& m_builder;
    Grouping m_grouping;
    Intake m_intake{m_grouping.input};
    std::optional<WindowKeys> m_windowKeys;
    DataType m_timeType;
    ColumnList m_key;
    std::vector<AggregateCall> m_calls;
    std::vector<const Node*> m_nodes;
};

} // namespace

AggregateCall bindAggregateCall(const Binder& binder, const Node& call, Intake& intake) {
    if (call.kind == Kind::Filtered) {
        AggregateCall filtered = bindAggregateCall(binder, call[0], intake);
        filtered.filter = intake.columnOf(binder.bindCondition(call[1]));
        return filtered;
    }
    const std::string name = functionOf(call);
    Expressions arguments;
    for (const Node& part : call.parts) {
        if (part.kind == Kind::Clause)
            arguments.push_back(Expression::ofConstant(Value::ofText(part.text), {TypeKind::Symbol}, part.span));
        else if (part.kind != Kind::Distinct && (part.kind != Kind::Star || name != "COUNT"))
            arguments.push_back(binder.bind(part));
    }
    // Binding may add casts, which the edge then works out too.
    AggregateCall bound = bindAggregate(name, std::move(arguments), call.span);
    for (Expression& argument : bound.arguments) {
        if (!argument.isConstant())
            argument = Expression::ofColumn(intake.columnOf(argument), argument.type, argument.span);
    }
    bound.isDistinct = call.find(Kind::Distinct) != nullptr;
    return bound;
}

Relation planGrouping(Builder& builder, const Relation& input, const Node* groupBy, const StagedParts& parts,
                      Span span) {
    Grouping grouping{.input = input, .span = groupBy != nullptr ? groupBy->span : span};
    if (groupBy != nullptr)
        readGroupBy(builder, grouping, *groupBy);
    GroupingPlanner planner(builder, std::move(grouping));
    for (const Node* call : parts.aggregates) {
        const std::string name = functionOf(*call);
        if (name == "ROW_NUMBER" || name == "RANK" || name == "DENSE_RANK")
            refuseAt(call->span, "{} needs an OVER (…) after it.", name);
        if (name != "GROUPING")
            planner.add(bindAggregateCall(Binder(builder, input.fields), *call, planner.intake()), call);
    }
    return planner.finish(parts);
}

Relation planDistinct(Builder& builder, const Relation& input, Span span) {
    Intake keys(input);
    ColumnList places;
    for (const Field& field : input.fields)
        places.push_back(keys.columnOf(field.value));
    Grouping grouping{input, keys.columns(), {places}};
    grouping.span = span;
    const Relation grouped = GroupingPlanner(builder, std::move(grouping)).finish({});
    Relation distinct{grouped.stage, input.fields};
    for (std::size_t index = 0; index < places.size(); ++index)
        distinct.fields[index].value = grouped.fields[places[index]].value;
    return distinct;
}

Relation planSingleValue(Builder& builder, const Relation& input, Span span) {
    if (input.fields.size() != 1)
        refuseAt(span, "A subquery that stands for a value must give one column.");
    const auto* aggregate = std::get_if<AggregatePlan>(&builder[input.stage].plan.detail);
    if (aggregate != nullptr && aggregate->key.empty())
        return input;
    GroupingPlanner planner(builder, {.input = input, .span = span});
    const Expression& value = input.fields.front().value;
    const Node place{.span = span};
    planner.add(
        bindAggregate("SINGLE_VALUE", {Expression::ofColumn(planner.intake().columnOf(value), value.type)}, span),
        &place);
    Relation single = planner.finish({});
    single.fields.front().node = nullptr;
    return single;
}

} // namespace tidemark::plan
