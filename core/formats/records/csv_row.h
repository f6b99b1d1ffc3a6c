#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

enum class RowShape { Complete, OpenQuote, TextAfterQuote };

/// Splits CSV rows into cells, without their quotes and padding.
class CsvRow {
public:
    RowShape split(std::string_view text, char separator);

    /// Valid while the text is, until the next split.
    std::span<const std::string_view> cells() const { return m_cells; }
    /// The number of cells up to the last that is not empty.
    std::size_t usedWidth() const;
    /// It has a cell for each column, and nothing in any further ones.
    bool fits(std::size_t columnCount) const { return m_cells.size() >= columnCount && usedWidth() <= columnCount; }

private:
    bool takeQuoted(std::string_view& rest);

    std::vector<std::string_view> m_cells;
    std::string m_unescaped;
};

} // namespace tidemark
