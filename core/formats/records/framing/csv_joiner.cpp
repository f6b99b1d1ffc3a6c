#include "formats/records/framing/csv_joiner.h"

#include <algorithm>

namespace tidemark {

CsvJoiner::CsvJoiner(CsvOpening opening, std::size_t mostLinesInRow, PieceSink sink)
    : m_opening(std::move(opening)), m_mostLinesInRow(mostLinesInRow), m_sink(std::move(sink)) {}

void CsvJoiner::push(const Piece& line) {
    if (line.line < m_opening.firstDataLine)
        return;
    if (line.fault.empty()) {
        take(line);
        takeQueued();
    } else {
        finish();
        m_sink(line);
    }
}

void CsvJoiner::finish() {
    while (!m_held.empty()) {
        giveUpRow();
        takeQueued();
    }
}

void CsvJoiner::take(const Piece& line) {
    if (!m_held.empty()) {
        continueRow(line);
        return;
    }
    const std::string_view text = line.text;
    const CsvLayout& layout = m_opening.layout;
    // Most lines show at a glance that they are a whole row of data.
    const bool startsWithValue = !text.empty() && text.front() != layout.separator && text.front() > '"';
    if (startsWithValue && !text.starts_with(layout.columns.front()) && text.find('"') == std::string_view::npos) {
        m_sink(line);
        return;
    }
    const RowShape shape = m_row.split(text, layout.separator);
    if (shape == RowShape::OpenQuote) {
        m_held.push_back({std::string(text), line.line});
        m_joined = text;
    } else if (shape != RowShape::Complete || isRecord()) {
        m_sink(line);
    }
}

void CsvJoiner::continueRow(const Piece& line) {
    m_held.push_back({std::string(line.text), line.line});
    m_joined.append("\n").append(line.text);
    // Whether the row ends here shows from this line alone, read as the rest of a quoted cell.
    const std::string rest = '"' + m_held.back().text;
    const bool isOpen = m_row.split(rest, m_opening.layout.separator) == RowShape::OpenQuote;
    // Free text has commas, but hardly as many tabs as a row, and files with tabs often leave quotes as they are.
    const CsvLayout& layout = m_opening.layout;
    const bool isOwnRow =
        layout.separator == '\t' && isOpen && std::ranges::count(line.text, '\t') + 1 == std::ssize(layout.columns);
    if (isOwnRow || m_joined.size() > kMaxRecordBytes || (isOpen && m_held.size() >= m_mostLinesInRow)) {
        giveUpRow();
    } else if (!isOpen) {
        if (m_row.split(m_joined, m_opening.layout.separator) == RowShape::Complete &&
            m_row.fits(m_opening.layout.columns.size())) {
            m_sink({m_joined, m_held.front().line});
            m_held.clear();
        } else {
            giveUpRow();
        }
    }
}

void CsvJoiner::giveUpRow() {
    m_sink({m_held.front().text, m_held.front().line});
    m_queued.insert(m_queued.begin(), std::move_iterator(m_held.begin() + 1), std::move_iterator(m_held.end()));
    m_held.clear();
}

void CsvJoiner::takeQueued() {
    while (!m_queued.empty()) {
        const SampleLine line = std::move(m_queued.front());
        m_queued.pop_front();
        take({line.text, line.line});
    }
}

/// The row just split is neither blank nor the header again, as where files were joined.
bool CsvJoiner::isRecord() const {
    const auto used = m_row.cells().first(m_row.usedWidth());
    return !used.empty() && !std::ranges::equal(used, m_opening.layout.columns);
}

} // namespace tidemark
