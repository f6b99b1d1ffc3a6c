#pragma once

#include "exchange/export/input_sample.h"

namespace tidemark::exporting {

/// What the time attribute `tm_rowtime` is.
enum class SqlClock { EventTime, Arrival, WallClock };

struct SqlTable {
    std::string definition;
    /// Selects the records that have a time: each field in use as text, under its `flinkSqlAlias`, and `tm_rowtime`.
    std::string selection;
    InputSample sample;
};

/// How far `tm_rowtime` is set back, which stands in for the window's offset.
Duration rowtimeShift(const WindowSettings& window, SqlClock clock);

SqlTable flinkSqlTable(const Scenario& scenario, std::size_t input, SqlClock clock, Notes& notes);

/// A quoted name that clashes with none of the statement's own.
std::string flinkSqlAlias(std::string_view name);

std::string flinkSqlInterval(Duration span);

} // namespace tidemark::exporting
