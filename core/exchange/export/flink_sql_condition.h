#pragma once

#include "model/condition.h"

#include <functional>

namespace tidemark::exporting {

enum class SqlType { Truth, Number, Text };

/// A column of text, and what its values look like.
struct SqlColumn {
    std::string name;
    SqlType holds = SqlType::Text;
};

/// The filter with the casts that Flink's strict types need.
std::string flinkSqlCondition(const Condition& filter, const std::function<SqlColumn(const std::string&)>& columnOf);

} // namespace tidemark::exporting
