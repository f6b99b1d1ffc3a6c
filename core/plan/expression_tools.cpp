#include "plan/expression_tools.h"

#include <algorithm>

namespace tidemark::plan {
namespace {

bool isNullWith(const Expression& expression, std::size_t first, std::size_t end) {
    constexpr auto kStrict = std::to_array<std::string_view>({"+", "-", "*", "/", "%", "MOD", "=", "<>", "<", "<=", ">",
                                                              ">=", "NOT", "LIKE", "CAST", "FIELD", "UPPER", "LOWER"});
    if (expression.isColumn())
        return readsAnyOf(expression, first, end);
    if (expression.calls("IN"))
        return isNullWith(expression.arguments.front(), first, end);
    return std::ranges::count(kStrict, expression.name) > 0 &&
           std::ranges::any_of(expression.arguments,
                               [&](const Expression& part) { return isNullWith(part, first, end); });
}

} // namespace

Expression substituted(const Expression& expression, const Expressions& columns) {
    if (expression.isColumn()) {
        Expression column = columns[expression.column];
        column.span = expression.span;
        return column;
    }
    Expression result = expression;
    for (Expression& argument : result.arguments)
        argument = substituted(argument, columns);
    return result;
}

void markColumns(const Expression& expression, std::vector<bool>& isRead) {
    if (expression.isColumn())
        isRead[expression.column] = true;
    for (const Expression& argument : expression.arguments)
        markColumns(argument, isRead);
}

bool readsAnyOf(const Expression& expression, std::size_t first, std::size_t end) {
    if (expression.isColumn())
        return expression.column >= first && expression.column < end;
    return std::ranges::any_of(expression.arguments,
                               [&](const Expression& part) { return readsAnyOf(part, first, end); });
}

bool readsOnly(const Expression& expression, std::size_t first, std::size_t end) {
    return readsAnyOf(expression, first, end) && !readsAnyOf(expression, 0, first) &&
           !readsAnyOf(expression, end, SIZE_MAX);
}

bool isSame(const Expression& first, const Expression& second) {
    return first.form == second.form && first.column == second.column && first.name == second.name &&
           first.type.kind == second.type.kind && first.type.scale == second.type.scale &&
           first.type.precision == second.type.precision && first.constant == second.constant &&
           std::ranges::equal(first.arguments, second.arguments, isSame);
}

bool isPure(const Expression& expression) {
    return expression.form != Expression::Form::Call ||
           (isRepeatable(expression) && std::ranges::all_of(expression.arguments, isPure));
}

std::optional<Value> constantValueOf(const Expression& expression) {
    if (!isPure(expression) || readsAnyOf(expression, 0, SIZE_MAX))
        return std::nullopt;
    try {
        return expression.evaluate({{}, absl::UTCTimeZone()});
    } catch (const JobFailure& failure) {
        throw ScriptError{expression.span, failure.reason};
    }
}

Expressions conjunctsOf(Expression condition) {
    if (condition.isConstant() && condition.constant.isTrue())
        return {};
    if (!condition.calls("AND"))
        return {std::move(condition)};
    Expressions all;
    for (Expression& part : condition.arguments)
        std::ranges::move(conjunctsOf(std::move(part)), std::back_inserter(all));
    return all;
}

std::optional<Expression> allOf(Expressions conditions) {
    if (conditions.size() < 2)
        return conditions.empty() ? std::nullopt : std::optional(std::move(conditions.front()));
    const Span span = conditions.front().span;
    return bindCall("AND", std::move(conditions), span);
}

bool rejectsNulls(const Expression& condition, std::size_t first, std::size_t end) {
    const auto rejects = [&](const Expression& part) { return rejectsNulls(part, first, end); };
    if (condition.calls("AND"))
        return std::ranges::any_of(condition.arguments, rejects);
    if (condition.calls("OR"))
        return std::ranges::all_of(condition.arguments, rejects);
    if (condition.calls("NOT") && condition.arguments.front().calls("IS NULL"))
        return isNullWith(condition.arguments.front().arguments.front(), first, end);
    return isNullWith(condition, first, end);
}

DataType withoutAttribute(DataType type) {
    type.attribute = TimeAttribute::None;
    return type;
}

} // namespace tidemark::plan
