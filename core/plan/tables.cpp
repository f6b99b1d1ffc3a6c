#include "model/text.h"
#include "plan/operators.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

using syntax::Node;

TableChanges changesOf(const TableDefinition& table) {
    const std::string_view connector = table.option("connector");
    if (connector.starts_with("upsert-") && table.primaryKey.empty()) {
        refuseAt(table.span,
                 "An {} table needs a PRIMARY KEY (…) NOT ENFORCED, which says which row a record replaces.",
                 connector);
    }
    return connector.starts_with("upsert-")                            ? TableChanges::Upserts
           : table.hasChangeLogFormat() || connector.ends_with("-cdc") ? TableChanges::Retractions
                                                                       : TableChanges::Inserts;
}

ColumnList placesOf(const std::vector<std::string>& names, const std::vector<Column>& columns) {
    ColumnList places;
    for (const std::string& name : names)
        places.push_back(static_cast<std::size_t>(std::ranges::find(columns, name, &Column::name) - columns.begin()));
    return places;
}

ColumnFacts factsOfStoredTime(const Builder& builder, const TableDefinition& table, const Column& column) {
    if (table.watermark != nullptr)
        return {.whyNoTime = fmt::format("The WATERMARK of its table is for {}.", (*table.watermark)[0][0].text)};
    ColumnFacts facts{.whyNoTime = fmt::format("Its table, in line {}, has no WATERMARK.", builder.lineOf(table.span))};
    if (column.type.precision <= 3 && table.endOfColumns > table.span.end) {
        facts.mend = {{table.endOfColumns, table.endOfColumns},
                      fmt::format(", WATERMARK FOR {0} AS {0} - INTERVAL '5' SECOND", spellName(column.name))};
    }
    return facts;
}

/// Makes the column that the watermark is for a time attribute, and returns the watermark.
Expression bindWatermark(Builder& builder, const Node& watermark, Fields& fields) {
    const Node& name = watermark[0][0];
    if (watermark[0].parts.size() > 1)
        refuseAt(watermark[0].span, "A watermark cannot be for a nested field. Add a computed column for it.");
    Binder(builder, fields).bind(name);
    const auto field = std::ranges::find(fields, name.text, &Field::name);
    if (field == fields.end() || field->value.type.attribute == TimeAttribute::Processing)
        refuseAt(name.span, "Processing time has no watermark.");
    DataType& type = field->value.type;
    if (!type.isTimestamp()) {
        refuseAt(name.span,
                 "A watermark needs a timestamp, but {0} is of the type {1}. Add a column such as row_time AS {2}, and "
                 "declare the watermark for that.",
                 name.text, describe(type),
                 type.isText() ? fmt::format("TO_TIMESTAMP({})", spellName(name.text))
                               : fmt::format("TO_TIMESTAMP_LTZ({}, 3)", spellName(name.text)));
    }
    if (type.precision > 3) {
        refuseAt(name.span, "A watermark counts milliseconds, but {} is of the type {}. Give it the precision (3).",
                 name.text, describe(type));
    }
    const Node& rule = watermark[1];

    if (functionOf(rule) == "SOURCE_WATERMARK")
        refuseAt(rule.span, "Tidemark cannot run SOURCE_WATERMARK(). Write how far the watermark trails the column.");
    Expression value = Binder(builder, fields).bind(rule);
    if (value.type.kind != type.kind || value.type.precision > 3)
        refuseAt(rule.span, "The watermark is of the type {}, but its column is {}.", describe(value.type),
                 describe(type));
    type.attribute = TimeAttribute::Event;
    return value;
}

/// An upsert says only which key it is for, so the row that it replaces has to be looked up.
Relation normalized(Builder& builder, const Relation& source, const ColumnList& key) {
    const Span span = builder[source.stage].plan.span;
    Stage stage = builder.begin(NormalizePlan{key}, {{source.stage, builder.columnsOf(source.stage), true}}, span);
    builder.beginUpdates(stage);
    return {builder.add(std::move(stage)), source.fields};
}

/// The value for each column of the table that is written, in the table's order.
Expressions valuesToWrite(const Relation& query, const std::vector<Column>& columns, const Node* listed, Span span) {
    std::vector<std::string> names;
    std::ranges::transform(columns, std::back_inserter(names), &Column::name);
    const std::vector<std::string_view> known(names.begin(), names.end());
    Expressions values;
    for (const Column& column : columns)
        values.push_back(Expression::ofConstant({}, column.type, span));
    const std::size_t count = listed != nullptr ? listed->parts.size() : columns.size();
    if (count != query.fields.size()) {
        refuseAt(span, "The query gives {}, but the table takes {}. They go by their order, and not by their names.",
                 countOf(std::ssize(query.fields), "column"), count);
    }
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t place = listed != nullptr ? placesOf({(*listed)[index].text}, columns).front() : index;
        if (place == columns.size())
            refuseUnknown((*listed)[index], "The table has no such column to write.", known);
        values[place] = query.fields[index].value;
    }
    return values;
}

void fitToColumn(Expression& value, const Column& column, Span statement, std::string_view script) {
    const bool isInStatement = value.span.begin > statement.begin && value.span.end <= statement.end;
    if (value.type.kind == TypeKind::Null || !isAssignable(value.type, column.type)) {
        const std::string cast = fmt::format("CAST({} AS {})", value.span.of(script), describe(column.type));
        throw ScriptError{
            isInStatement ? value.span : statement,
            fmt::format("The column {} of the table is {}, but the query gives {} for it. Cast the value.",
                        spellName(column.name), describe(column.type), describe(value.type)),
            isInStatement ? std::optional(TextEdit{value.span, cast}) : std::nullopt};
    }
    const Span span = value.span;
    value = bindCast(std::move(value), column.type, span);
}

/// Flink names the later ones of equal names `id0`, `id1` and so on.
std::vector<Column> columnsToShow(const Relation& query) {
    std::vector<Column> columns;
    for (const Field& field : query.fields) {
        std::string name = field.name;
        for (int suffix = 0; std::ranges::count(columns, name, &Column::name) > 0; ++suffix)
            name = field.name + std::to_string(suffix);
        columns.push_back({name, field.value.type});
        columns.back().type.isNullable = true;
    }
    return columns;
}

void fitChanges(const Builder& builder, const TableDefinition& table, Stage& stage) {
    auto& plan = std::get<SinkPlan>(stage.plan.detail);
    const std::string_view connector = table.option("connector");
    const bool takesUpserts = changesOf(table) == TableChanges::Upserts;
    const bool takesOnlyInserts =
        (connector == "kafka" || connector == "filesystem" || connector == "kinesis") && !table.hasChangeLogFormat();
    if (stage.plan.takesUpdates && takesOnlyInserts) {
        refuseAt(stage.plan.span,
                 "A '{}' table can only add rows, but {} updates its rows. Write to an 'upsert-kafka' table with a "
                 "primary key, or group by both window_start and window_end of a window, whose rows are final.",
                 connector, builder.describeUpdates(stage.facts.updatesFrom));
    }
    const auto isInKey = [&](const ColumnList& key) { return isWithin(key, plan.primaryKey); };
    const auto isKey = [&](const ColumnList& key) { return isInKey(key) && isWithin(plan.primaryKey, key); };
    const std::string strategy = builder.settings().word("table.exec.sink.upsert-materialize", "auto");
    stage.plan.inputs[0].omitsUpdateBefore =
        takesUpserts && stage.facts.canOmitBefore && std::ranges::any_of(stage.facts.upsertKeys, isKey);
    plan.upsertKey = shortestOf(stage.facts.upsertKeys);
    plan.materializes =
        !plan.primaryKey.empty() && strategy != "none" &&
        (strategy == "force" || (stage.plan.takesUpdates && std::ranges::none_of(stage.facts.upsertKeys, isInKey)));
    plan.dropsNulls = builder.settings().word("table.exec.sink.not-null-enforcer") == "drop";
}

} // namespace

Relation planSource(Builder& builder, const TableDefinition& table) {
    TablePlan plan{table.name, table.span};
    Stage stage = builder.begin(SourcePlan{builder.tables().size()}, {}, table.span);
    Fields stored;
    for (const bool wantsPhysical : {true, false}) {
        for (const ColumnDefinition& column : table.columns) {
            if (column.formula != nullptr || column.isPhysical() != wantsPhysical)
                continue;
            (wantsPhysical ? plan.physical : plan.metadata)
                .push_back({column.metadataKey.value_or(column.name), column.type});
            stored.push_back({column.name, Expression::ofColumn(stored.size(), column.type, column.span)});
            Builder::addColumn(stage, column.name, column.type,
                               column.type.isTimestamp() ? factsOfStoredTime(builder, table, column) : ColumnFacts());
        }
    }
    Fields fields;
    for (const ColumnDefinition& column : table.columns) {
        fields.push_back({column.name, column.formula != nullptr
                                           ? Binder(builder, stored).bind(*column.formula)
                                           : std::ranges::find(stored, column.name, &Field::name)->value});
    }
    if (table.watermark != nullptr)
        std::get<SourcePlan>(stage.plan.detail).watermark = bindWatermark(builder, *table.watermark, fields);

    plan.primaryKey = placesOf(table.primaryKey, plan.physical);
    plan.options = table.options;
    plan.changes = changesOf(table);
    if (plan.changes != TableChanges::Inserts)
        builder.beginUpdates(stage);
    if (!plan.primaryKey.empty())
        stage.facts.upsertKeys = {plan.primaryKey};
    const Relation source{builder.add(std::move(stage)), std::move(fields)};
    builder.tables().push_back(plan);
    const bool mayRepeat = plan.changes == TableChanges::Retractions && !plan.primaryKey.empty() &&
                           builder.settings().word("table.exec.source.cdc-events-duplicate") == "true";
    return plan.changes == TableChanges::Upserts || mayRepeat ? normalized(builder, source, plan.primaryKey) : source;
}

Relation planValues(Builder& builder, std::vector<Expressions> rows, Span span) {
    Stage stage = builder.begin(ValuesPlan(), {}, span);
    for (std::size_t index = 0; index < rows.front().size(); ++index) {
        std::optional<DataType> type = rows.front()[index].type;
        for (const Expressions& row : rows) {
            type = row.size() == rows.front().size() ? commonType(*type, row[index].type) : std::nullopt;
            if (!type)
                refuseAt(row.front().span,
                         "This row differs from those before it in its types, or in its number of values.");
        }
        for (Expressions& row : rows)
            row[index] = bindCast(row[index], *type, row[index].span);
        Builder::addColumn(stage, fmt::format("EXPR${}", index), withoutAttribute(*type));
    }
    stage.plan.detail = ValuesPlan{std::move(rows)};
    return builder.wholeOf(builder.add(std::move(stage)));
}

StageId planSink(Builder& builder, const Relation& query, const TableDefinition* table, const Node* columns,
                 Span span) {
    std::vector<Column> written = table == nullptr ? columnsToShow(query) : std::vector<Column>();
    for (const ColumnDefinition& column :
         table != nullptr ? std::span(table->columns) : std::span<const ColumnDefinition>()) {
        if (column.formula == nullptr && !column.isVirtual)
            written.push_back({column.name, column.type});
    }
    Expressions values = valuesToWrite(query, written, columns, span);
    SinkPlan plan;
    for (std::size_t index = 0; index < values.size(); ++index) {
        if (table != nullptr)
            fitToColumn(values[index], written[index], span, builder.script());
        else if (values[index].type.kind == TypeKind::Null)
            refuseAt(values[index].span, "A bare NULL has no type. Write it like CAST(NULL AS STRING).");
        if (values[index].type.attribute != TimeAttribute::Event)
            continue;
        if (plan.time && table != nullptr) {
            refuseAt(span,
                     "The query gives two time attributes, {} and {}, but a table can be written with only one. "
                     "Cast the other one to a plain timestamp.",
                     query.fields[std::min(*plan.time, query.fields.size() - 1)].name,
                     query.fields[std::min(index, query.fields.size() - 1)].name);
        }
        plan.time = index;
    }
    if (table != nullptr) {
        plan.table = table->name;
        plan.primaryKey = placesOf(table->primaryKey, written);
    }
    Stage stage = builder.begin(plan, {{query.stage, std::move(values)}}, span);
    stage.plan.columns = std::move(written);
    if (table != nullptr)
        fitChanges(builder, *table, stage);
    return builder.add(std::move(stage));
}

} // namespace tidemark::plan
