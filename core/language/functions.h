#pragma once

#include "language/expression.h"

// The functions here check types as Flink does, and throw `ScriptError` at `span`.

namespace tidemark {

/// Applies a scalar function or an operator, and adds the casts that Flink would. The name is in capitals. Syntax of
/// its own arrives as these calls, in which a word in capitals is a constant of the type `Symbol`:
///
///     + - * / % || = <> < <= > >= NOT      with one or two arguments; AND and OR with any number
///     IS NULL, IS TRUE, IS FALSE, IS DISTINCT FROM, IS JSON(text, VALUE|OBJECT|ARRAY|SCALAR)
///     IN(value, choice…)   LIKE and SIMILAR TO(text, pattern[, escape])   OVERLAPS(start, end, start, end)
///     CASE(condition, result, …, otherwise)   ITEM(collection, index)   ARRAY(…)   MAP(key, value, …)   ROW(…)
///     EXTRACT(UNIT, time)   FLOOR and CEIL(time, UNIT)   TIMESTAMPADD and TIMESTAMPDIFF(UNIT, a, b)
///     TRIM(BOTH|LEADING|TRAILING, characters, text)   POSITION(part, text[, from])   SUBSTRING   OVERLAY
///
/// The clauses of the JSON functions follow their other arguments, each as one symbol and perhaps a value:
/// `RETURNING` with a NULL of the type, `DEFAULT ON EMPTY` with the default, `NULL ON ERROR`, `ABSENT ON NULL`,
/// `WITH CONDITIONAL WRAPPER` and so on. `JSON_OBJECT` has keys and values by turns.
Expression bindCall(std::string_view name, Expressions arguments, Span span);

/// All that `bindCall` knows.
std::vector<std::string_view> functionNames();
/// The function is one of those that need no brackets, such as `CURRENT_TIMESTAMP`.
bool needsNoBrackets(std::string_view name);
/// The call gives the same value whenever its arguments are the same, unlike `NOW()` or `RAND()`.
bool isRepeatable(const Expression& call);

/// An expression that has the type already, apart from its nullability and time attribute, is returned as it is.
Expression bindCast(Expression value, const DataType& type, Span span, bool givesNullOnFailure = false);
/// The field of a `ROW` at this index.
Expression bindField(Expression row, std::size_t index, Span span);

/// Such as `17`, `2.50` or `1e3`.
Expression numberLiteral(std::string_view text, Span span);
Expression textLiteral(std::string_view text, Span span);
/// The text of a `DATE`, `TIME` or `TIMESTAMP` literal.
Expression timeLiteral(TypeKind kind, std::string_view text, Span span);
/// The units are singular and in capitals. `lastUnit` is what follows `TO`, or empty. `digits` is the number in
/// brackets after the first unit.
Expression intervalLiteral(std::string_view text, std::string_view unit, std::optional<int> digits,
                           std::string_view lastUnit, Span span);

} // namespace tidemark
