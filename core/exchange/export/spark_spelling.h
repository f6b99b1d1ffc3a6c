#pragma once

#include "exchange/export/java_template.h"
#include "exchange/export/quoting.h"
#include "model/scenario.h"

namespace tidemark::exporting {

/// As Spark takes it.
std::string sparkName(std::string_view name);
/// As a Python string.
std::string sparkInterval(Duration span);
/// The call that makes the windows of the column `tm_time`.
std::string sparkWindow(const WindowSettings& window);
std::string_view sparkOutputMode(const Policy& policy);

/// Fills in the part `spark_watermark`, which has the filter and the watermark of the column `tm_time`.
void fillSparkWatermark(JavaTemplate& program, const Scenario& scenario, const Speller& field);

} // namespace tidemark::exporting
