#include "formats/output/join_output.h"

#include "formats/output/escaping.h"
#include "model/text.h"

#include <fmt/ranges.h>

#include <cmath>

namespace tidemark {

std::string sqlValueText(const SqlValue& value) {
    if (const auto* integer = std::get_if<std::int64_t>(&value))
        return std::to_string(*integer);
    if (const auto* number = std::get_if<double>(&value))
        return fmt::to_string(*number);
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? *text : "NULL";
}

std::string rowsAsJson(const SqlTable& table) {
    std::string json = "[";
    for (const SqlRow& row : table.rows) {
        json += json.size() > 1 ? ",{" : "{";
        for (std::size_t column = 0; column < row.size(); ++column) {
            json += column > 0 ? "," : "";
            appendJsonString(json, table.columns[column]);
            json += ':';
            const auto* number = std::get_if<double>(&row[column]);
            if (const auto* text = std::get_if<std::string>(&row[column]))
                appendJsonString(json, *text);
            else if (std::holds_alternative<std::monostate>(row[column]) ||
                     (number != nullptr && !std::isfinite(*number)))
                json += "null";
            else
                json += sqlValueText(row[column]);
        }
        json += '}';
    }
    return json + "]";
}

std::string describeJoin(const JoinResult& result) {
    if (!result.error.empty())
        return "error: " + result.error;
    if (result.wasSkipped)
        return fmt::format("skipped: no rows of {}", fmt::join(result.missing, " or "));
    const std::string rows = countOf(std::ssize(result.rows), "row");
    return result.missing.empty() ? rows : fmt::format("{}, without {}", rows, fmt::join(result.missing, " or "));
}

} // namespace tidemark
