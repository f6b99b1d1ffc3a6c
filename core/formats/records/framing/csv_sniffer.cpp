#include "formats/records/framing/csv_sniffer.h"

#include "formats/records/csv_row.h"
#include "model/text.h"
#include "values/column_guesses.h"
#include "values/field_value.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace tidemark {
namespace {

/// The less likely inside a value, the earlier: that settles ties.
constexpr std::string_view kSeparators = "\t;|,";
constexpr std::size_t kMostLinesInSampleRow = 8;

struct Row {
    std::vector<std::string> cells;
    std::int64_t firstLine = 0;
    std::int64_t lastLine = 0;

    std::size_t filled() const { return cells.size() - static_cast<std::size_t>(std::ranges::count(cells, "")); }
};

/// The sample as one separator splits it.
struct Table {
    char separator = ',';
    std::vector<Row> rows;
    /// The most common number of cells above one, and how many rows have it.
    std::size_t width = 1;
    std::size_t agreeingRows = 0;
};

bool hasValues(const Row& row) {
    return std::ranges::any_of(row.cells, looksLikeValue);
}

std::vector<Row> splitRows(std::span<const SampleLine> lines, char separator) {
    std::vector<Row> rows;
    CsvRow row;
    for (std::size_t first = 0; first < lines.size(); ++first) {
        std::string text = lines[first].text;
        std::size_t last = first;
        RowShape shape = row.split(text, separator);
        while (shape == RowShape::OpenQuote && last + 1 < std::min(lines.size(), first + kMostLinesInSampleRow))
            shape = row.split(text.append("\n").append(lines[++last].text), separator);
        if (shape != RowShape::Complete)
            continue;
        if (row.usedWidth() > 0)
            rows.push_back({{row.cells().begin(), row.cells().end()}, lines[first].line, lines[last].line});
        first = last;
    }
    return rows;
}

Table splitTable(std::span<const SampleLine> lines, char separator) {
    Table table{separator, splitRows(lines, separator)};
    std::map<std::size_t, std::size_t> rowsByWidth;
    for (const Row& row : table.rows)
        ++rowsByWidth[row.cells.size()];
    for (const auto& [width, count] : rowsByWidth) {
        if (width > 1 && count >= table.agreeingRows) {
            table.width = width;
            table.agreeingRows = count;
        }
    }
    return table;
}

Table likeliestTable(std::span<const SampleLine> lines, std::string_view separators) {
    Table best = splitTable(lines, separators.back());
    for (const char separator : separators) {
        Table table = splitTable(lines, separator);
        const bool winsTie = table.agreeingRows == best.agreeingRows && table.width > 1 && table.width >= best.width &&
                             best.separator == separators.back();
        if (table.agreeingRows > best.agreeingRows || winsTie)
            best = std::move(table);
    }
    // In a file of one column, a separator turns up only here and there.
    if (best.agreeingRows * 4 < best.rows.size() && best.rows.front().cells.size() == 1 && best.rows.size() > 20)
        best.width = 1;
    return best;
}

/// It has a name above a value, so it is a header even if some of its names are numbers.
bool namesValues(const Row& row, const Row& below) {
    for (std::size_t column = 0; column < std::min(row.cells.size(), below.cells.size()); ++column) {
        const std::string& cell = row.cells[column];
        if (!cell.empty() && cell != "NA" && !looksLikeValue(cell) && looksLikeValue(below.cells[column]))
            return true;
    }
    return false;
}

/// The header is the fullest row of names above the data; of equals, the first after the last blank line.
const Row* findHeader(const Table& table) {
    const Row* header = nullptr;
    const Row* firstData = nullptr;
    for (const Row& row : table.rows) {
        const bool isFull = row.cells.size() >= table.width && row.filled() * 2 > table.width;
        const bool isHeaderFull = header != nullptr && header->filled() * 2 > table.width;
        if (!hasValues(row)) {
            const bool followsGap = header != nullptr && row.firstLine > (&row - 1)->lastLine + 1;
            const bool hasDataBelow = &row != &table.rows.back() && hasValues(*(&row + 1));
            const bool isOpen = header == nullptr || header->cells.size() < table.width || !isHeaderFull;
            if (header == nullptr || (row.filled() > header->filled() && (isOpen || hasDataBelow)) ||
                (row.filled() == header->filled() && followsGap && hasDataBelow))
                header = &row;
        } else if (isFull && isHeaderFull) {
            break;
        } else if (isFull && firstData != nullptr) {
            return namesValues(*firstData, row) ? firstData : nullptr;
        } else if (isFull) {
            firstData = &row;
        }
    }
    return header;
}

std::vector<std::vector<std::string>> dataRows(const Table& table, const Row* header, std::size_t width) {
    std::vector<std::vector<std::string>> rows;
    for (const Row& row : table.rows) {
        if (row.cells.size() >= width && (header == nullptr || (&row > header && row.cells != header->cells)))
            rows.push_back(row.cells);
    }
    return rows;
}

std::vector<std::string> columnNames(const Table& table, const Row* header) {
    std::vector<std::string> names = header != nullptr ? header->cells : std::vector<std::string>(table.width);
    const auto isUsed = [&](const Row& row) { return row.cells.size() == names.size() && !row.cells.back().empty(); };
    while (header != nullptr && names.size() > 1 && names.back().empty() && std::ranges::none_of(table.rows, isUsed))
        names.pop_back();
    for (std::size_t column = 0; column < names.size(); ++column)
        names[column] =
            names[column].empty() ? fmt::format("column{}", column + 1) : std::string(trimmed(names[column]));
    return names;
}

} // namespace

bool isSeparatorLine(std::string_view line) {
    return line.size() == 5 && lowerCase(line).starts_with("sep=");
}

CsvOpening sniffCsv(std::span<const SampleLine> lines) {
    CsvOpening opening;
    std::string_view separators = kSeparators;
    if (!lines.empty() && isSeparatorLine(lines.front().text)) {
        separators = std::string_view(lines.front().text).substr(4);
        opening.firstDataLine = lines.front().line + 1;
        lines = lines.subspan(1);
    }
    const Table table = likeliestTable(lines, separators);
    const Row* header = findHeader(table);
    opening.layout = {table.separator, columnNames(table, header)};
    const std::size_t width = opening.layout.columns.size();
    opening.layout.habits = guessHabits(dataRows(table, header, width), width, table.separator);
    opening.hasHeader = header != nullptr;
    if (header != nullptr) {
        opening.firstDataLine = header->lastLine + 1;
        opening.titleLines = std::ranges::count_if(table.rows, [&](const Row& row) { return &row < header; });
    }
    return opening;
}

} // namespace tidemark
