#include "exchange/export/flink_sql_condition.h"

#include "exchange/export/flink_sql_table.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "model/condition_values.h"
#include "model/text.h"

#include <cmath>

namespace tidemark::exporting {
namespace {

using condition::Node;
using condition::Operation;

struct SqlForm {
    Operation operation;
    SqlType result;
    /// Empty if they only have to agree.
    std::optional<SqlType> operands;
    /// `{0}` is the first operand, and `{1}` the others, with `separator` between them.
    std::string_view pattern;
    std::string_view separator = ", ";
};

constexpr auto kSqlForms = std::to_array<SqlForm>({
    {Operation::And, SqlType::Truth, SqlType::Truth, "({0} AND {1})", " AND "},
    {Operation::Or, SqlType::Truth, SqlType::Truth, "({0} OR {1})", " OR "},
    {Operation::Not, SqlType::Truth, SqlType::Truth, "(NOT {0})"},
    {Operation::Equal, SqlType::Truth, {}, "({0} = {1})"},
    {Operation::NotEqual, SqlType::Truth, {}, "({0} <> {1})"},
    {Operation::Less, SqlType::Truth, {}, "({0} < {1})"},
    {Operation::LessOrEqual, SqlType::Truth, {}, "({0} <= {1})"},
    {Operation::Greater, SqlType::Truth, {}, "({0} > {1})"},
    {Operation::GreaterOrEqual, SqlType::Truth, {}, "({0} >= {1})"},
    {Operation::IsNull, SqlType::Truth, SqlType::Text, "({0} IS NULL)"},
    {Operation::In, SqlType::Truth, {}, "({0} IN ({1}))"},
    {Operation::Between, SqlType::Truth, {}, "({0} BETWEEN {1})", " AND "},
    {Operation::Like, SqlType::Truth, SqlType::Text, "(LOWER({0}) LIKE LOWER({1}))"},
    {Operation::Add, SqlType::Number, SqlType::Number, "({0} + {1})"},
    {Operation::Subtract, SqlType::Number, SqlType::Number, "({0} - {1})"},
    {Operation::Multiply, SqlType::Number, SqlType::Number, "({0} * {1})"},
    {Operation::Divide, SqlType::Number, SqlType::Number, "(CAST({0} AS DOUBLE) / NULLIF({1}, 0))"},
    {Operation::Remainder, SqlType::Number, SqlType::Number,
     "MOD(CAST({0} AS DECIMAL(29, 9)), NULLIF(CAST({1} AS DECIMAL(29, 9)), 0))"},
    {Operation::Concatenate, SqlType::Text, SqlType::Text, "({0} || {1})"},
    {Operation::Abs, SqlType::Number, SqlType::Number, "ABS({0})"},
    {Operation::Round, SqlType::Number, SqlType::Number, "ROUND({0}, CAST({1} AS INT))"},
    {Operation::Lower, SqlType::Text, SqlType::Text, "LOWER({0})"},
    {Operation::Upper, SqlType::Text, SqlType::Text, "UPPER({0})"},
    {Operation::Length, SqlType::Number, SqlType::Text, "CHAR_LENGTH({0})"},
});

std::string converted(const std::string& sql, SqlType from, SqlType to) {
    if (from == to)
        return sql;
    if (from == SqlType::Truth)
        return converted(fmt::format("CAST({} AS INT)", sql), SqlType::Number, to);
    if (to == SqlType::Text)
        return fmt::format("REGEXP_REPLACE(CAST({} AS STRING), '[.]0$', '')", sql);
    if (from == SqlType::Text)
        return converted(fmt::format("TRY_CAST({} AS DOUBLE)", sql), SqlType::Number, to);
    return fmt::format("({} <> 0)", sql);
}

class TypedWriter {
public:
    /// `delay` is the number of the variable `$delay`, if there is one.
    TypedWriter(std::vector<SqlColumn> columns, std::size_t delay, std::string time, Notes& notes)
        : m_columns(std::move(columns)), m_delay(delay), m_time(std::move(time)), m_notes(notes) {}

    std::string write(const Node& node, SqlType wanted) const {
        switch (node.operation) {
        case Operation::Null:
            return fmt::format("CAST(NULL AS {})", wordsOf("BOOLEAN DOUBLE STRING")[static_cast<std::size_t>(wanted)]);
        case Operation::Number:
            return converted(condition::spell(node.number), SqlType::Number, wanted);
        case Operation::Text:
            return converted(flinkSqlString(node.text), SqlType::Text, wanted);
        case Operation::Variable:
            if (node.variable == m_delay)
                m_notes.add("filter", "takes $delay in whole seconds, unless it is compared with a plain number");
            return writeColumn(m_columns[node.variable], wanted);
        case Operation::Coalesce:
            return fmt::format("COALESCE({})", joined(writeOperands(node, wanted), ", "));
        default:
            break;
        }
        const SqlForm& form = *std::ranges::find(kSqlForms, node.operation, &SqlForm::operation);
        const std::vector<std::string> operands = boundsDelay(node)
                                                      ? writeArrivalAndBounds(node)
                                                      : writeOperands(node, form.operands.value_or(commonType(node)));
        const std::string others = joined({operands.begin() + 1, operands.end()}, form.separator);
        return converted(fmt::format(fmt::runtime(form.pattern), operands.front(), others.empty() ? "0" : others),
                         form.result, wanted);
    }

private:
    static std::string writeColumn(const SqlColumn& column, SqlType wanted) {
        if (column.holds == SqlType::Truth && wanted != SqlType::Text)
            return converted(fmt::format("TRY_CAST({} AS BOOLEAN)", column.name), SqlType::Truth, wanted);
        return converted(column.name, SqlType::Text, wanted);
    }

    bool boundsDelay(const Node& node) const {
        const auto isBound = [](const Node& each) { return std::abs(constantOf(each).value_or(INFINITY)) < 1e11; };
        const bool compares = (node.operation >= Operation::Equal && node.operation <= Operation::GreaterOrEqual) ||
                              node.operation == Operation::Between;
        return compares && node.operands[0].operation == Operation::Variable && node.operands[0].variable == m_delay &&
               std::all_of(node.operands.begin() + 1, node.operands.end(), isBound);
    }

    /// Flink subtracts times only in whole seconds, but it compares them exactly.
    std::vector<std::string> writeArrivalAndBounds(const Node& node) const {
        std::vector<std::string> operands{"tm_arrival"};
        for (const Node& bound : std::span(node.operands).subspan(1))
            operands.push_back(flinkSqlMoved(m_time, std::llround(constantOf(bound).value() * 1000) * kMillisecond));
        return operands;
    }

    std::vector<std::string> writeOperands(const Node& node, SqlType type) const {
        std::vector<std::string> operands;
        for (const Node& operand : node.operands)
            operands.push_back(write(operand, type));
        return operands;
    }

    SqlType commonType(const Node& node) const {
        return std::ranges::all_of(node.operands, [&](const Node& each) { return isText(each); }) ? SqlType::Text
                                                                                                  : SqlType::Number;
    }

    bool isText(const Node& node) const {
        if (node.operation == Operation::Variable)
            return m_columns[node.variable].holds == SqlType::Text;
        if (node.operation == Operation::Coalesce)
            return commonType(node) == SqlType::Text;
        const auto* form = std::ranges::find(kSqlForms, node.operation, &SqlForm::operation);
        return form == kSqlForms.end() ? node.operation != Operation::Number : form->result == SqlType::Text;
    }

    std::vector<SqlColumn> m_columns;
    std::size_t m_delay;
    std::string m_time;
    Notes& m_notes;
};

} // namespace

SqlType sqlTypeOf(const InputSample::FirstValue& value) {
    if (value.kind == FieldKind::Boolean || isAmong(lowerCase(value.text), "true false"))
        return SqlType::Truth;
    return value.kind != FieldKind::Text && parseNumber(value.text) ? SqlType::Number : SqlType::Text;
}

std::string flinkSqlCondition(const Condition& filter, const std::function<SqlColumn(const std::string&)>& columnOf,
                              const std::string& time, Notes& notes) {
    const condition::Tree tree = condition::parseTree(filter.text(), Condition::Subject::Fields).value();
    std::vector<SqlColumn> columns;
    const std::set<std::string> truthFields = truthFieldsOf(filter);
    const SqlColumn seconds{fmt::format("TIMESTAMPDIFF(SECOND, {}, tm_arrival)", time), SqlType::Number};
    for (const std::string& name : tree.variables) {
        SqlColumn& column = columns.emplace_back(name == kDelayField ? seconds : columnOf(name));
        if (column.holds == SqlType::Text && truthFields.contains(name))
            column.holds = SqlType::Truth;
    }
    const auto delay =
        static_cast<std::size_t>(std::ranges::find(tree.variables, kDelayField) - tree.variables.begin());
    return TypedWriter(std::move(columns), delay, time, notes).write(tree.root, SqlType::Truth);
}

} // namespace tidemark::exporting
