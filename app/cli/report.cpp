#include "cli/report.h"

#include "cli/console.h"
#include "formats/output/escaping.h"
#include "model/time_text.h"

#include <fmt/ranges.h>

#include <iostream>

namespace tidemark {
namespace {

Json jsonOf(const Names& names, Cell value) {

    if (value.isMissing())
        return {};
    if (value.isText()) {
        const TextValue& text = names.text(value.text());
        return text.isLiteral ? parseJson(text.text).value_or(Json(text.text)) : Json(text.text);
    }
    return Report::number(value.number());
}

} // namespace

Json Report::time(Timestamp time) const {
    if (!isFinite(time))
        return {};
    return m_options.times == TimeStyle::Iso ? Json(formatIso(time)) : Json::parse(formatMillis(time));
}

Json Report::duration(std::optional<Duration> span) {
    return span ? Json(formatDuration(*span)) : Json();
}

Json Report::number(double number) {
    constexpr double kLargestWhole = 9e15;
    return number == std::floor(number) && std::abs(number) < kLargestWhole ? Json(static_cast<std::int64_t>(number))
                                                                            : Json(number);
}

Json Report::edits(const Fix& fix) {
    Json object = Json::object();
    for (const auto& [path, value] : fix.edits)
        object[path] = value;
    return object;
}

Json Report::key(const Scenario& scenario, const Names& names, KeyId key) {
    Json object = Json::object();
    for (std::size_t index = 0; const KeyPart& part : names.keyParts(key))
        object[scenario.groupBy[index++]] = part ? Json(*part) : Json();
    return object;
}

Json Report::result(const Scenario& scenario, const Names& names, const WindowValues& window) {
    Json object{{"count", window.count}, {"values", Json::object()}};
    for (std::size_t index = 0; index < window.values.size(); ++index)
        object["values"][scenario.policy.aggregates[index].name] = jsonOf(names, window.values[index]);
    return object;
}

void Report::add(const Json& line) {
    if (m_options.format == OutputFormat::Csv)
        addCsvRow(line);
    else
        std::cout << (m_options.format == OutputFormat::Table ? printable(line.value("text", "")) : toJsonText(line))
                  << '\n';
}

void Report::printWaitingRows() {
    if (m_options.format == OutputFormat::Csv && !std::exchange(m_hasHeader, true))
        std::cout << fmt::format("{}\n", fmt::join(m_columns, ","));
    for (const CsvRow& row : m_rows)
        std::cout << row.text << std::string(m_columns.size() - row.width, ',') << '\n';
    m_rows.clear();
}

int Report::print() {
    printWaitingRows();
    return flushOutput() ? kDone : kCouldNotRun;
}

void Report::addCsvRow(const Json& line) {
    for (const auto& field : line.items()) {
        if (std::ranges::find(m_columns, field.key()) == m_columns.end())
            m_columns.push_back(field.key());
    }
    std::vector<std::string> cells;
    for (const std::string& column : m_columns) {
        const Json value = line.value(column, Json());
        cells.push_back(csvCell(value.is_null()     ? ""
                                : value.is_string() ? value.get<std::string>()
                                                    : toJsonText(value)));
    }
    m_rows.push_back({fmt::to_string(fmt::join(cells, ",")), cells.size()});
}

} // namespace tidemark
