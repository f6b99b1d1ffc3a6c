#include "plan/builder.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

constexpr std::size_t kMostStagesTried = 5000;
constexpr std::size_t kMostExpressionParts = 500'000;
constexpr int kHighestExpression = 2 * syntax::kMostNesting;

/// Adds its parts to `count`, and returns its height.
int measure(const Expression& expression, std::size_t& count) {
    ++count;
    int height = 0;
    for (const Expression& argument : expression.arguments)
        height = std::max(height, measure(argument, count) + 1);
    return height;
}

} // namespace

Expressions Relation::values() const {
    Expressions all;
    std::ranges::transform(fields, std::back_inserter(all), &Field::value);
    return all;
}

Relation Relation::movedTo(StageId other, const Expressions& columns) const {
    Relation moved{other, fields};
    for (Field& field : moved.fields)
        field.value = substituted(field.value, columns);
    return moved;
}

std::size_t Intake::columnOf(const Expression& value) {
    Expressions& columns = *m_edge.projection;
    const auto same = std::ranges::find_if(columns, [&](const Expression& column) {
        return isSame(column, value) && column.type.attribute == value.type.attribute;
    });
    const auto place = static_cast<std::size_t>(same - columns.begin());
    if (same == columns.end())
        columns.push_back(value);
    return place;
}

Stage Builder::begin(StagePlan::Detail detail, std::vector<Edge> inputs, Span span) const {
    Stage stage{{std::move(detail), std::move(inputs), {}, span}};
    for (const Edge& edge : stage.plan.inputs) {
        const Stage& before = m_stages[edge.from];
        if (!before.plan.givesUpdates)
            continue;
        stage.plan.takesUpdates = stage.plan.givesUpdates = true;
        stage.facts.updatesFrom = before.facts.updatesFrom;
        stage.facts.canOmitBefore = stage.facts.canOmitBefore && before.facts.canOmitBefore;
    }
    if (!stage.plan.inputs.empty()) {
        addColumns(stage, stage.plan.inputs.front());
        stage.facts.upsertKeys = keysThrough(stage.plan.inputs.front());
    }
    return stage;
}

void Builder::addColumns(Stage& stage, const Edge& edge) const {
    const std::vector<Column>& before = m_stages[edge.from].plan.columns;
    for (const Expression& value : edge.projection ? *edge.projection : columnsOf(edge.from)) {
        addColumn(stage, value.isColumn() ? before[value.column].name : abridged(value.span.of(m_script), 40),
                  value.type, factsOf(edge.from, value));
    }
}

void Builder::addColumn(Stage& stage, std::string name, DataType type, ColumnFacts facts) {
    stage.plan.columns.push_back({std::move(name), std::move(type)});
    stage.facts.columns.push_back(std::move(facts));
}

void Builder::beginUpdates(Stage& stage) const {
    stage.plan.givesUpdates = stage.facts.canOmitBefore = true;
    stage.facts.updatesFrom = static_cast<StageId>(m_stages.size());
}

void Builder::forgetTimes(Stage& stage, std::string_view cause) const {
    for (std::size_t index = 0; index < stage.plan.columns.size(); ++index) {
        ColumnFacts& facts = stage.facts.columns[index];
        facts.role = WindowRole::None;
        if (std::exchange(stage.plan.columns[index].type.attribute, TimeAttribute::None) != TimeAttribute::None)
            facts = {.whyNoTime = fmt::format("It stopped being one in line {}. {}", lineOf(stage.plan.span), cause),
                     .looksLikeTime = true};
    }
}

void Builder::demandInserts(Stage& stage, std::string_view what) const {
    if (stage.plan.takesUpdates && !stage.facts.refusal) {
        stage.facts.refusal = {stage.plan.span,
                               fmt::format("{} takes only rows that are never changed, but {} updates its rows.", what,
                                           describeUpdates(stage.facts.updatesFrom))};
    }
}

StageId Builder::add(Stage stage) {
    if (m_stages.size() >= kMostStagesTried)
        refuseAt(stage.plan.span, "The script has more stages than Tidemark can plan.");
    m_stages.push_back(std::move(stage));
    return static_cast<StageId>(m_stages.size() - 1);
}

Expressions Builder::columnsOf(StageId id, std::size_t first, std::size_t count) const {
    const StagePlan& stage = m_stages[id].plan;
    Expressions columns;
    for (std::size_t index = first; index < stage.columns.size() && columns.size() < count; ++index)
        columns.push_back(Expression::ofColumn(index, stage.columns[index].type, stage.span));
    return columns;
}

Relation Builder::wholeOf(StageId id) const {
    Relation whole{id};
    for (const Expression& column : columnsOf(id))
        whole.fields.push_back({m_stages[id].plan.columns[column.column].name, column});
    return whole;
}

ColumnFacts Builder::factsOf(StageId id, const Expression& value) const {
    if (value.isColumn()) {
        ColumnFacts facts = m_stages[id].facts.columns[value.column];
        facts.refusal.reset();
        return facts;
    }
    if (!value.type.isTimestamp() || value.type.attribute != TimeAttribute::None)
        return {};
    // A computed column of a table that has no watermark.
    if (const auto* source = std::get_if<SourcePlan>(&m_stages[id].plan.detail);
        source != nullptr && !source->watermark)
        return {.whyNoTime = "Its table has no WATERMARK. Declare one for the column in CREATE TABLE."};
    return {.whyNoTime =
                fmt::format("It is computed in line {}, and any function or cast of a time attribute is a plain "
                            "timestamp. Use the column that the table's WATERMARK is for, as it is.",
                            lineOf(value.arguments.empty() ? value.span : value.arguments.front().span))};
}

std::vector<ColumnList> Builder::keysThrough(const Edge& edge) const {
    if (!edge.projection)
        return m_stages[edge.from].facts.upsertKeys;
    std::vector<ColumnList> keys;
    for (const ColumnList& key : m_stages[edge.from].facts.upsertKeys) {
        ColumnList moved;
        for (const std::size_t column : key) {
            const auto place = std::ranges::find_if(*edge.projection, [&](const Expression& value) {
                const bool onlyWidens = value.calls("CAST") && isAssignable(value.arguments[0].type, value.type);
                const Expression& bare = onlyWidens ? value.arguments[0] : value;
                return bare.isColumn() && bare.column == column;
            });
            if (place != edge.projection->end())
                moved.push_back(static_cast<std::size_t>(place - edge.projection->begin()));
        }
        if (moved.size() == key.size())
            keys.push_back(std::move(moved));
    }
    return keys;
}

std::string Builder::describeUpdates(StageId id) const {
    const StagePlan& stage = m_stages[id].plan;
    const std::string_view kind = stage.kind();
    const std::string_view noun = kind == "source"      ? "change log"
                                  : kind == "normalize" ? "table of upserts"
                                  : kind == "aggregate" ? "aggregate without a window"
                                  : kind == "join"      ? "outer join"
                                  : kind == "dedup"     ? "deduplication"
                                                        : "ranking";
    return fmt::format("the {} in line {}", noun, lineOf(stage.span));
}

ScriptError Builder::timeError(StageId id, const Expression& value, std::string_view what) const {
    const ColumnFacts facts = factsOf(id, value);
    const std::string why =
        value.type.isTimestamp() ? facts.whyNoTime : fmt::format("It is of the type {}.", describe(value.type));
    return {
        value.span,
        std::string(trimmed(fmt::format("{} needs a time attribute: a column with a WATERMARK, or PROCTIME(). {} is "
                                        "none. {}",
                                        what, abridged(value.span.of(m_script), 40), why))),
        facts.mend};
}

const Expression& Builder::spend(const Expression& copied, Span span) {
    if (measure(copied, m_partsSpent) > kHighestExpression || m_partsSpent > kMostExpressionParts)
        refuseAt(span, "With its views written out, the script's expressions are larger than Tidemark can plan.");
    return copied;
}

bool isWithin(const ColumnList& part, const ColumnList& whole) {
    return std::ranges::all_of(part, [&](std::size_t column) { return std::ranges::count(whole, column) > 0; });
}

ColumnList shortestOf(const std::vector<ColumnList>& keys) {
    return keys.empty() ? ColumnList() : std::ranges::min(keys, {}, &ColumnList::size);
}

} // namespace tidemark::plan
