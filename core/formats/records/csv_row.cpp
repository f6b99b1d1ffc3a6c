#include "formats/records/csv_row.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

void skipPadding(std::string_view& text, char separator) {
    while (!text.empty() && text.front() != separator && (text.front() == ' ' || text.front() == '\t'))
        text.remove_prefix(1);
}

} // namespace

RowShape CsvRow::split(std::string_view text, char separator) {
    m_cells.clear();
    m_unescaped.clear();
    m_unescaped.reserve(text.size()); // cells point into it, so it must not move
    for (;; text.remove_prefix(1)) {
        skipPadding(text, separator);
        if (text.starts_with('"')) {
            if (!takeQuoted(text))
                return RowShape::OpenQuote;
            skipPadding(text, separator);
        } else {
            const auto length = static_cast<std::size_t>(std::ranges::find(text, separator) - text.begin());
            m_cells.push_back(trimmed(text.substr(0, length)));
            text.remove_prefix(length);
        }
        if (!text.starts_with(separator))
            return text.empty() ? RowShape::Complete : RowShape::TextAfterQuote;
    }
}

std::size_t CsvRow::usedWidth() const {
    std::size_t width = m_cells.size();
    while (width > 0 && m_cells[width - 1].empty())
        --width;
    return width;
}

bool CsvRow::takeQuoted(std::string_view& rest) {
    const std::size_t start = m_unescaped.size();
    for (rest.remove_prefix(1);;) {
        const std::size_t quote = rest.find('"');
        if (quote == std::string_view::npos)
            return false;
        const std::string_view piece = rest.substr(0, quote);
        rest.remove_prefix(quote + 1);
        if (rest.starts_with('"')) {
            m_unescaped.append(piece).push_back('"');
            rest.remove_prefix(1);
        } else {
            const bool isWhole = m_unescaped.size() == start;
            m_cells.push_back(isWhole ? piece : std::string_view(m_unescaped.append(piece)).substr(start));
            return true;
        }
    }
}

} // namespace tidemark
