#pragma once

#include "exchange/export/quoting.h"

namespace tidemark::exporting {

/// A Java expression of calls to the job's class `Sql`. `variable` gives the expression for each name.
std::string javaCondition(const Condition& condition, Condition::Subject subject, const Speller& variable);

} // namespace tidemark::exporting
