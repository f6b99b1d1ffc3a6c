#include "model/text.h"
#include "plan/operators.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

/// The type of one column of a union. It stays a time attribute only if it is one on every side.
DataType unitedType(const std::vector<Relation>& inputs, std::size_t index, Span span) {
    DataType type = inputs.front().fields[index].value.type;
    for (const Relation& input : inputs) {
        const DataType& other = input.fields[index].value.type;
        std::optional<DataType> common = commonType(type, other);
        if (!common) {
            refuseAt(span, "Column {} is {} on one side and {} on another. Cast one of them.", index + 1,
                     describe(type), describe(other));
        }
        common->attribute =
            type.kind == other.kind && type.attribute == other.attribute ? type.attribute : TimeAttribute::None;
        common->isNullable = type.isNullable || other.isNullable;
        type = std::move(*common);
    }
    return type;
}

/// Flink casts a time attribute to match a plain timestamp, but not to match one that only looks like an attribute.
std::optional<ScriptError> faultOfTimes(const Builder& builder, const std::vector<Relation>& inputs, std::size_t index,
                                        Span span) {
    std::size_t attributes = 0;
    std::size_t lookalikes = 0;
    for (const Relation& input : inputs) {
        const Expression& value = input.fields[index].value;
        attributes += value.type.attribute != TimeAttribute::None ? 1U : 0U;
        const bool isMoved =
            (value.calls("+") || value.calls("-")) && value.arguments[0].type.attribute != TimeAttribute::None;
        lookalikes += isMoved || builder.factsOf(input.stage, value).looksLikeTime ? 1U : 0U;
    }
    if (attributes == 0 || lookalikes == 0 || attributes + lookalikes < inputs.size())
        return std::nullopt;
    return ScriptError{span, fmt::format("Column {} is a time attribute on one side, and has stopped being one on "
                                         "another. Cast it to a plain timestamp on both.",
                                         index + 1)};
}

} // namespace

Relation planFilter(Builder& builder, const Relation& input, Expressions conditions, Span span) {
    const StageFacts& facts = builder[input.stage].facts;
    Relation relation = conditions.empty() ? input
                        : facts.join       ? refineJoin(builder, input, conditions)
                        : facts.ranking    ? refineRanking(builder, input, conditions)
                                           : input;
    const std::optional<Expression> condition = allOf(std::move(conditions));
    if (!condition)
        return relation;
    Stage stage = builder.begin(FilterPlan{*condition}, {{relation.stage}}, span);
    // If an update can move a row out of the result, only its `-U` says so.
    std::vector<bool> isRead(stage.plan.columns.size());
    markColumns(*condition, isRead);
    ColumnList read;
    for (std::size_t column = 0; column < isRead.size(); ++column) {
        if (isRead[column])
            read.push_back(column);
    }
    stage.facts.canOmitBefore =
        stage.facts.canOmitBefore &&
        std::ranges::any_of(stage.facts.upsertKeys, [&](const ColumnList& key) { return isWithin(read, key); });
    // Flink filters upserts while it normalizes them, and so knows both halves of an update.
    const StagePlan::Detail& before = builder[relation.stage].plan.detail;
    const auto* filter = std::get_if<FilterPlan>(&before);
    if (!stage.facts.canOmitBefore &&
        (filter != nullptr ? filter->pairsUpdates : std::holds_alternative<NormalizePlan>(before)))
        std::get<FilterPlan>(stage.plan.detail).pairsUpdates = stage.facts.canOmitBefore = true;
    relation.stage = builder.add(std::move(stage));
    return relation;
}

Relation planUnion(Builder& builder, const std::vector<Relation>& inputs, Span span) {
    const Fields& first = inputs.front().fields;
    std::vector<Edge> edges;
    for (const Relation& input : inputs) {
        if (input.fields.size() != first.size()) {
            refuseAt(span, "One side has {} and another has {}. They go by their order, so all need the same number.",
                     countOf(std::ssize(first), "column"), input.fields.size());
        }
        edges.push_back({input.stage, input.values()});
    }
    std::vector<DataType> types;
    for (std::size_t index = 0; index < first.size(); ++index) {
        types.push_back(unitedType(inputs, index, span));
        for (Edge& edge : edges)
            (*edge.projection)[index] = bindCast((*edge.projection)[index], types.back(), span);
    }
    Stage stage = builder.begin(UnionPlan{}, edges, span);
    stage.facts.upsertKeys.clear();
    for (std::size_t index = 0; index < first.size(); ++index) {
        stage.plan.columns[index] = {first[index].name, types[index]};
        ColumnFacts& facts = stage.facts.columns[index];
        facts.refusal = faultOfTimes(builder, inputs, index, span);
        if (facts.whyNoTime.empty())
            facts.whyNoTime = "It must be one on every side of the UNION.";
        for (const Edge& edge : edges) {
            const ColumnFacts other = builder.factsOf(edge.from, (*edge.projection)[index]);
            if (other.role != facts.role || (other.windowing && other.windowing->settings != facts.windowing->settings))
                facts.role = WindowRole::None;
            if (facts.role == WindowRole::None)
                break;
        }
    }
    return builder.wholeOf(builder.add(std::move(stage)));
}

Relation planUnnest(Builder& builder, const Relation& input, const syntax::Node& unnest, bool keepsEmpty) {
    const bool isNumbered = unnest.parts.back().is(syntax::Kind::Word, "WITH ORDINALITY");
    if (unnest.parts.size() != (isNumbered ? 2 : 1))
        refuseAt(unnest.span, "Flink can unnest only one collection at a time.");
    const Expression collection = Binder(builder, input.fields).bind(unnest[0]);
    const DataType& type = collection.type;
    if (type.kind != TypeKind::Array && type.kind != TypeKind::Map && type.kind != TypeKind::Multiset)
        refuseAt(unnest[0].span, "UNNEST needs an array, a map or a multiset, but this is {}.", describe(type));

    std::vector<Column> added;
    if (const DataType& element = type.parts.front(); type.kind == TypeKind::Map) {
        added = {{"KEY", element}, {"VALUE", type.parts.back()}};
    } else if (element.kind != TypeKind::Row) {
        added = {{unnest[0].text, element}};
    } else {
        for (std::size_t index = 0; index < element.parts.size(); ++index)
            added.push_back({element.names[index], element.parts[index]});
    }
    if (isNumbered)
        added.push_back({"ORDINALITY", {.kind = TypeKind::Int, .isNullable = false}});

    Stage stage =
        builder.begin(UnnestPlan{collection, added.size(), isNumbered, keepsEmpty}, {{input.stage}}, unnest.span);
    stage.facts.upsertKeys.clear();
    Fields fields = input.fields;
    for (Column& column : added) {
        column.type.isNullable = column.type.isNullable || keepsEmpty;
        fields.push_back({column.name, Expression::ofColumn(stage.plan.columns.size(), column.type, unnest.span)});
        Builder::addColumn(stage, column.name, column.type);
    }
    return {builder.add(std::move(stage)), std::move(fields)};
}

} // namespace tidemark::plan
