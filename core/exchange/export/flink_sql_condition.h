#pragma once

#include "exchange/export/input_sample.h"
#include "model/condition.h"

#include <functional>

namespace tidemark::exporting {

enum class SqlType { Truth, Number, Text };

/// A column of text, and what its values look like.
struct SqlColumn {
    std::string name;
    SqlType holds = SqlType::Text;
};

/// What the values of a field look like, of which this is the first.
SqlType sqlTypeOf(const InputSample::FirstValue& value);

/// The filter with the casts that Flink's strict types need. `$delay` is from `time` to the column `tm_arrival`.
std::string flinkSqlCondition(const Condition& filter, const std::function<SqlColumn(const std::string&)>& columnOf,
                              const std::string& time, Notes& notes);

} // namespace tidemark::exporting
