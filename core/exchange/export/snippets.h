#pragma once

#include "exchange/export/quoting.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// A Java expression for a filter, or none if it needs more than comparisons and arithmetic. `field` spells a field as
/// a number, or as text.
std::optional<std::string> shortJavaCondition(const Condition& filter,
                                              const std::function<std::string(const std::string&, bool isText)>& field);

/// As Spark takes it.
std::string sparkName(std::string_view name);
std::string sparkCondition(const Condition& filter);
/// As a Python string.
std::string sparkInterval(Duration span);
/// The call that makes the windows of a time column.
std::string sparkWindow(const WindowSettings& window, std::string_view column);

/// The argument of `windowedBy`.
std::string kafkaStreamsWindows(const Policy& policy);

/// An engine without allowed lateness has to wait for the sum.
inline Duration wholeWait(const Policy& policy) {
    return policy.watermark.maxOutOfOrderness + policy.allowedLateness;
}

} // namespace tidemark::exporting
