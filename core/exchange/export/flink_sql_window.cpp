#include "exchange/export/flink_sql_window.h"

#include "exchange/export/flink_sql_table.h"
#include "exchange/export/quoting.h"

namespace tidemark::exporting {

std::optional<std::string> flinkSqlWindowCall(const WindowSettings& window, const std::string& table,
                                              const std::vector<std::string>& keys) {
    using Call = std::optional<std::string>;
    const auto call = [&](std::string_view function, const std::vector<Duration>& spans, const std::string& rest = {}) {
        std::vector<std::string> intervals;
        std::ranges::transform(spans, std::back_inserter(intervals), flinkSqlInterval);
        return Call(
            fmt::format("{}(TABLE {}{}, DESCRIPTOR(tm_rowtime), {})", function, table, rest, joined(intervals, ", ")));
    };
    return std::visit(
        Overloaded{[&](const TumblingWindows& windows) { return call("TUMBLE", {windows.size}); },
                   [&](const SlidingWindows& windows) {
                       if (windows.size % windows.slide != kZeroDuration)
                           return Call();
                       return windows.slide == windows.size ? call("TUMBLE", {windows.size})
                                                            : call("HOP", {windows.slide, windows.size});
                   },
                   [&](const CumulatingWindows& windows) {
                       return call("CUMULATE", {windows.step, windows.size});
                   },
                   [&](const SessionWindows& windows) {
                       return call("SESSION", {windows.gap},
                                   keys.empty() ? "" : fmt::format(" PARTITION BY ({})", joined(keys, ", ")));
                   },
                   [](const CountingWindows&) { return Call(); }, [](const GlobalWindows&) { return Call(); }},
        window.geometry());
}

std::vector<std::string> flinkSqlBounds(const std::string& start, const std::string& end, Duration shift) {
    const auto item = [&](const std::string& value, const std::string& name) {
        const std::string shifted = flinkSqlMoved(value, shift);
        return shifted == name ? name : shifted + " AS " + name;
    };
    return {item(start, "window_start"), item(end, "window_end")};
}

} // namespace tidemark::exporting
