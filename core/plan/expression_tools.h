#pragma once

#include "language/functions.h"

// Questions that the planner asks of typed expressions, and ways to rebuild them.

namespace tidemark::plan {

/// Puts `columns[i]` wherever the expression reads column i.
Expression substituted(const Expression& expression, const Expressions& columns);
/// Sets the flag of each column that it reads.
void markColumns(const Expression& expression, std::vector<bool>& isRead);
/// Whether it reads a column from `first` up to, but without, `end`.
bool readsAnyOf(const Expression& expression, std::size_t first, std::size_t end);
/// It reads a column of that range, and no other.
bool readsOnly(const Expression& expression, std::size_t first, std::size_t end);
bool isSame(const Expression& first, const Expression& second);
/// No part of it depends on the clock, the watermark or chance.
bool isPure(const Expression& expression);
/// The value of an expression that is pure and reads no column. Throws `ScriptError` if Flink would fail on it.
std::optional<Value> constantValueOf(const Expression& expression);

/// The parts of a condition that `AND` joins. `TRUE` has none.
Expressions conjunctsOf(Expression condition);
/// None for no conditions.
std::optional<Expression> allOf(Expressions conditions);
/// The condition cannot be true while all columns of the range are NULL.
bool rejectsNulls(const Expression& condition, std::size_t first, std::size_t end);

DataType withoutAttribute(DataType type);

} // namespace tidemark::plan
