#pragma once

#include "exchange/export/time_shape.h"

namespace tidemark::exporting {

/// What the time attribute `tm_rowtime` is.
enum class SqlClock { EventTime, Arrival, WallClock };

struct SqlTable {
    std::string definition;
    /// Selects the records that have a time and pass the filter: each field in use as text, under its `flinkSqlAlias`,
    /// and `tm_rowtime`.
    std::string selection;
};

/// How far `tm_rowtime` is set back, which stands in for the window's offset.
Duration rowtimeShift(const WindowSettings& window, SqlClock clock);

SqlTable flinkSqlTable(const Scenario& scenario, std::size_t input, SqlClock clock, Notes& notes);

/// A quoted name that clashes with none of the statement's own.
std::string flinkSqlAlias(std::string_view name);

std::string flinkSqlInterval(Duration span);

/// The time, later by a span that may be zero or negative.
std::string flinkSqlMoved(const std::string& time, Duration span);

/// The WATERMARK clause for `tm_rowtime`. Only the rows that pass `filter`, if there is one, and the future guard move
/// it. The guard compares `time` with the column `tm_arrival`.
std::string flinkSqlWatermark(const Policy& policy, const std::string& time, const std::string& filter, Notes& notes);

void noteFlinkSqlOffset(const TimeShape& shape, std::size_t input, Notes& notes);

} // namespace tidemark::exporting
