#include "exchange/export/spark_spelling.h"

#include "exchange/export/writers.h"
#include "model/text.h"

namespace tidemark::exporting {

std::string sparkName(std::string_view name) {
    return inQuotes(name, '`');
}

std::string sparkInterval(Duration span) {
    const bool isWhole = span % kSecond == kZeroDuration;
    return fmt::format(R"("{} {}")",
                       isWhole ? span / kSecond : std::chrono::ceil<std::chrono::milliseconds>(span).count(),
                       isWhole ? "seconds" : "milliseconds");
}

std::string sparkWindow(const WindowSettings& window) {
    if (window.traits().merges)
        return fmt::format(R"(F.session_window("tm_time", {}))", sparkInterval(window.gap));
    const Duration size = window.isTimed() ? window.size : kMinute;
    const Duration slide = window.slide > kZeroDuration ? std::min(window.slide, size) : size;
    return fmt::format(R"(F.window("tm_time", {}, {}, {}))", sparkInterval(size), sparkInterval(slide),
                       sparkInterval(Duration(floorMod(window.offset.count(), slide.count()))));
}

std::string_view sparkOutputMode(const Policy& policy) {
    return emitsUpdates(policy) && !policy.window.traits().merges ? "update" : "append";
}

void fillSparkWatermark(JavaTemplate& program, const Scenario& scenario, const Speller& field) {
    program.values["WAIT"] = sparkInterval(wholeWait(scenario.policy));
    if (!scenario.filter)
        return;
    const std::string condition = respell(*scenario.filter, field, [](std::string_view text) {
        return "'" + replaced(replaced(std::string(text), "\\", "\\\\"), "'", "\\'") + "'";
    });
    const bool runsFirst = filterRunsFirst(scenario);
    program.enable(runsFirst ? "early_filter" : "late_filter");
    program.values["FILTER"] = yamlString(runsFirst ? condition : fmt::format("({}) OR tm_time IS NULL", condition));
}

} // namespace tidemark::exporting
