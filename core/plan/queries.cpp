#include "plan/queries.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Kind;
using syntax::Node;

std::optional<std::int64_t> countIn(const Node* clause) {
    if (clause == nullptr)
        return std::nullopt;
    const double count = parseNumber((*clause)[0].text).value_or(-1);
    if (count < 0 || count > INT32_MAX || count != std::floor(count))
        refuseAt(clause->span, "This must be a whole number of rows.");
    return static_cast<std::int64_t>(count);
}

/// Flink calls a column without a name by its place.
Fields selectedFields(const Binder& binder, const Node& items) {
    Fields selected;
    for (const Node& item : items.parts) {
        if (item.kind == Kind::Star) {
            std::ranges::move(binder.expand(item), std::back_inserter(selected));
            continue;
        }
        const bool hasOwnName = item.kind == Kind::Name || item.kind == Kind::Member ||
                                (item.kind == Kind::Word && needsNoBrackets(item.text));
        std::string name = item.kind == Kind::Alias ? item[1].text
                           : hasOwnName             ? item.text
                                                    : fmt::format("EXPR${}", selected.size());
        selected.push_back({std::move(name), binder.bind(item.kind == Kind::Alias ? item[0] : item)});
    }
    return selected;
}

/// A number in `ORDER BY` is the place of a column among the first `width` fields.
Ordering readOrdering(const Binder& binder, const Node& orderBy, const Fields& fields, std::size_t width) {
    Ordering ordering;
    for (const Node& item : orderBy.parts) {
        const double place = item[0].kind == Kind::Number ? parseNumber(item[0].text).value_or(0) : 0;
        if (item[0].kind == Kind::Number && (place < 1 || place > static_cast<double>(width)))
            refuseAt(item.span, "The query has no column at this place.");
        ordering.add(item, place > 0 ? fields[static_cast<std::size_t>(place) - 1].value : binder.bind(item[0]));
    }
    return ordering;
}

void splitAtAnd(const Node& condition, std::vector<const Node*>& parts) {
    if (!condition.is(Kind::Operator, "AND"))
        parts.push_back(&condition);
    for (const Node& part : condition.is(Kind::Operator, "AND") ? std::span(condition.parts) : std::span<const Node>())
        splitAtAnd(part, parts);
}

bool testsSubquery(const Node& node) {
    return node.is(Kind::Operator, "EXISTS") || (node.is(Kind::Operator, "IN") && node[1].kind == Kind::Query);
}

/// The Select of a subquery that only filters its tables, and so may read the query around it. Null for any other.
const Node* plainSelectOf(const Node& query) {
    if (query.parts.size() != 1 || query[0].kind != Kind::Select)
        return nullptr;
    const Node& select = query[0];
    StagedParts staged;
    staged.collect(*select.find(Kind::Items));
    if (const Node* where = select.find(Kind::Where))
        staged.collect(*where);
    const bool groups = select.find(Kind::GroupBy) != nullptr || select.find(Kind::Having) != nullptr;
    return staged.empty() && !groups && select.find(Kind::From) != nullptr && select.find(Kind::Qualify) == nullptr
               ? &select
               : nullptr;
}

void checkHints(const Node* hints) {
    for (const Node& hint : partsOf(hints)) {
        if (syntax::upperCase(hint.text) == "STATE_TTL")
            refuseAt(hint.span, "Tidemark cannot run state that expires. Take the hint out to run the job without it.");
    }
}

/// `NOT IN` is true only if the value differs from every row for certain.
Expression mayEqual(const Expression& first, const Expression& second, Span span) {
    Expression equal = bindCall("=", {first, second}, span);
    if (!first.type.isNullable && !second.type.isNullable)
        return equal;
    return bindCall("NOT", {bindCall("IS FALSE", {std::move(equal)}, span)}, span);
}

} // namespace

Relation Queries::planQuery(const Node& query, bool isOutermost) {
    const std::size_t outerViews = m_localViews.size();
    const Node* with = query.find(Kind::With);
    for (const Node& definition : partsOf(with))
        m_localViews.emplace_back(definition[0][0].text, planView(definition, false));
    const Node& body = query[with != nullptr ? 1 : 0];
    const std::optional<std::int64_t> limit = countIn(query.find(Kind::Limit));
    const std::optional<std::int64_t> offset = countIn(query.find(Kind::Offset));
    const Node* orderBy = isOutermost || limit || offset ? query.find(Kind::OrderBy) : nullptr;

    Ordering ordering;
    Relation result;
    if (body.kind == Kind::Select) {
        result = planSelect(body, orderBy, ordering, isOutermost);
    } else {
        result = body.kind == Kind::Query ? planQuery(body, isOutermost) : planOperand(body);
        if (orderBy != nullptr)
            ordering = readOrdering(Binder(m_builder, result.fields), *orderBy, result.fields, result.fields.size());
    }
    m_localViews.resize(outerViews);
    if (orderBy == nullptr && !limit && !offset)
        return result;
    const Span span = orderBy != nullptr ? orderBy->span : query.parts.back().span;
    return planOrder(m_builder, result, ordering, limit, offset.value_or(0), span);
}

Relation Queries::planOperand(const Node& node) {
    if (node.kind != Kind::Values) {
        Ordering none;
        return node.kind == Kind::Select         ? planSelect(node, nullptr, none)
               : node.kind == Kind::SetOperation ? planSetOperation(node)
                                                 : planQuery(node);
    }
    std::vector<Expressions> rows;
    for (const Node& row : node.parts)
        rows.push_back(Binder(m_builder, {}).bindAll(partsOfRow(row)));
    return planValues(m_builder, std::move(rows), node.span);
}

Relation Queries::planSetOperation(const Node& node) {
    std::vector<Relation> sides;
    for (const Node& part : node.parts)
        sides.push_back(planOperand(part));
    const Span span = node[1].span;
    const Relation united = planUnion(m_builder, sides, span);
    if (node.text.starts_with("UNION"))
        return node.text == "UNION" ? planDistinct(m_builder, united, span) : united;
    if (node.text.ends_with("ALL"))
        refuseAt(span, "Tidemark cannot run {}.", node.text);

    // The union is not used, but its edges give all sides the same types.
    for (std::size_t side = 0; side < sides.size(); ++side) {
        for (std::size_t index = 0; index < united.fields.size(); ++index)
            sides[side].fields[index].value = (*m_builder[united.stage].plan.inputs[side].projection)[index];
    }
    Relation result = sides.front();
    for (const Relation& side : std::span(sides).subspan(1)) {
        JoinRecipe recipe{result, side, node.text == "EXCEPT" ? JoinType::Anti : JoinType::Semi};
        recipe.span = span;
        const Fields fields = recipe.fields();
        for (std::size_t index = 0; index < side.fields.size(); ++index) {
            const Expressions pair{fields[index].value, fields[side.fields.size() + index].value};
            recipe.conditions.push_back(bindCall("NOT", {bindCall("IS DISTINCT FROM", pair, span)}, span));
        }
        result = planJoin(m_builder, std::move(recipe));
    }
    return planDistinct(m_builder, result, span);
}

Relation Queries::planSelect(const Node& select, const Node* orderBy, Ordering& ordering, bool isOutermost) {
    checkHints(select.find(Kind::Hints));
    const Node* from = select.find(Kind::From);
    Relation rows = from != nullptr ? planFrom((*from)[0], isOutermost)
                                    : planValues(m_builder, std::vector<Expressions>(1), select.span);
    if (const Node* where = select.find(Kind::Where))
        rows = planWhere(std::move(rows), *where, nullptr);

    const Node& items = *select.find(Kind::Items);
    const Node* having = select.find(Kind::Having);
    const Node* qualify = select.find(Kind::Qualify);
    StagedParts staged;
    for (const Node* clause : {&items, qualify, orderBy, select.find(Kind::Windows)}) {
        if (clause != nullptr)
            staged.collect(*clause);
    }
    StagedParts grouped = staged;
    if (having != nullptr)
        grouped.collect(*having);
    const Fields before = rows.fields;
    const bool groups = select.find(Kind::GroupBy) != nullptr || having != nullptr || !grouped.aggregates.empty();
    const Fields* ungrouped = groups ? &before : nullptr;
    if (groups)
        rows = planGrouping(m_builder, rows, select.find(Kind::GroupBy), grouped, select.span);
    if (having != nullptr)
        rows = planWhere(std::move(rows), *having, ungrouped);
    rows = addSubqueries(std::move(rows), staged);
    if (!staged.overs.empty())
        rows = planOver(m_builder, rows, staged.overs, select.find(Kind::Windows), ungrouped);

    // From here on, a name means a selected column before it means one of the tables.
    Fields fields = selectedFields(Binder(m_builder, rows.fields, ungrouped), items);
    const std::size_t width = fields.size();
    for (Field& field : rows.fields) {
        ++field.depth;
        fields.push_back(std::move(field));
    }
    rows.fields = std::move(fields);
    if (qualify != nullptr) {
        const Expression condition = Binder(m_builder, rows.fields, ungrouped).bindCondition((*qualify)[0]);
        rows = planFilter(m_builder, rows, conjunctsOf(condition), qualify->span);
    }
    if (const Node* distinct = select.find(Kind::Distinct)) {
        rows.fields.resize(width);
        rows = planDistinct(m_builder, rows, distinct->span);
        ungrouped = nullptr;
    }
    if (orderBy != nullptr)
        ordering = readOrdering(Binder(m_builder, rows.fields, ungrouped), *orderBy, rows.fields, width);
    rows.fields.resize(width);
    return rows;
}

Relation Queries::planWhere(Relation input, const Node& where, const Fields* ungrouped) {
    std::vector<const Node*> parts;
    splitAtAnd(where[0], parts);
    const auto bareOf = [](const Node* part) { return part->is(Kind::Operator, "NOT") ? &(*part)[0] : part; };
    // Conditions with subqueries come last, so that the others can still reach a join or a ranking.
    std::vector<const Node*> later;
    Expressions conditions;
    for (const Node* part : parts) {
        StagedParts staged;
        staged.collect(*part);
        if (staged.subqueries.empty())
            std::ranges::move(conjunctsOf(Binder(m_builder, input.fields, ungrouped).bindCondition(*part)),
                              std::back_inserter(conditions));
        else
            later.push_back(part);
    }
    input = planFilter(m_builder, input, std::move(conditions), where.span);
    for (const Node* part : later) {
        if (testsSubquery(*bareOf(part))) {
            input = planExistence(input, *bareOf(part), bareOf(part) != part, ungrouped);
            continue;
        }
        StagedParts staged;
        staged.collect(*part);
        input = addSubqueries(std::move(input), staged);
        input = planFilter(m_builder, input,
                           conjunctsOf(Binder(m_builder, input.fields, ungrouped).bindCondition(*part)), part->span);
    }
    return input;
}

/// `EXISTS` and `IN` are joins that give only their left rows.
Relation Queries::planExistence(const Relation& input, const Node& test, bool isNegated, const Fields* ungrouped) {
    const Node& query = test.parts.back();
    const Node* select = plainSelectOf(query);
    JoinRecipe recipe{input, select != nullptr ? planFrom((*select->find(Kind::From))[0]) : planQuery(query),
                      isNegated ? JoinType::Anti : JoinType::Semi};
    recipe.span = test.span;
    Fields inner = recipe.fields();
    const Fields outer(inner.begin(), inner.begin() + std::ssize(input.fields));
    Fields given(inner.begin() + std::ssize(outer), inner.end());
    for (Field& field : std::span(inner).first(outer.size()))
        field.depth += 2;
    if (select != nullptr) {
        const Binder binder(m_builder, inner);
        given = selectedFields(binder, *select->find(Kind::Items));
        if (const Node* where = select->find(Kind::Where))
            recipe.conditions = conjunctsOf(binder.bindCondition((*where)[0]));
    }
    if (test.text == "IN") {
        const Expressions sought = Binder(m_builder, outer, ungrouped).bindAll(partsOfRow(test[0]));
        if (sought.size() != given.size())
            refuseAt(query.span, "The subquery must give {}.", countOf(std::ssize(sought), "column"));
        for (std::size_t index = 0; index < sought.size(); ++index) {
            recipe.conditions.push_back(isNegated ? mayEqual(sought[index], given[index].value, test.span)
                                                  : bindCall("=", {sought[index], given[index].value}, test.span));
        }
    }
    return planJoin(m_builder, std::move(recipe));
}

/// Joins the one row of each subquery to every row.
Relation Queries::addSubqueries(Relation input, const StagedParts& parts) {
    for (const Node* query : parts.subqueries) {
        Relation single;
        try {
            single = planSingleValue(m_builder, planQuery(*query), query->span);
        } catch (ScriptError& error) {
            const std::string name(error.span.of(m_builder.script()));
            if (std::ranges::any_of(input.fields,
                                    [&](const Field& field) { return field.name == name || field.table == name; }))
                error = {error.span, "Tidemark cannot run a subquery for a value that reads the query around it."};
            throw;
        }
        single.fields.front() = {.value = single.fields.front().value, .node = query};
        input = planJoin(
            m_builder,
            {.left = std::move(input), .right = std::move(single), .type = JoinType::Left, .span = query->span});
    }
    return input;
}

} // namespace tidemark::plan
