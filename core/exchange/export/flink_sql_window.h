#pragma once

#include "model/window_geometry.h"

#include <optional>
#include <vector>

namespace tidemark::exporting {

/// The call of the table function that makes the windows of `tm_rowtime` in `table`, if Flink SQL has one for them.
std::optional<std::string> flinkSqlWindowCall(const WindowSettings& window, const std::string& table,
                                              const std::vector<std::string>& keys);

/// By default, each subtask adds up its own events first, and passes them on only when its own watermark next reaches
/// a window's end. Those for a window that it has passed can be late by then, though they were not when they came.
constexpr std::string_view kOnePhaseSetting =
    "-- In two phases, a subtask that is ahead holds stragglers back until they are late.\n"
    "SET 'table.optimizer.agg-phase-strategy' = 'ONE_PHASE';";

/// The items `window_start` and `window_end` of a SELECT, from bounds that are `shift` too early.
std::vector<std::string> flinkSqlBounds(const std::string& start, const std::string& end, Duration shift);

} // namespace tidemark::exporting
