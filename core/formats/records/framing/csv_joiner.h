#pragma once

#include "formats/records/csv_row.h"
#include "formats/records/framing/csv_sniffer.h"

#include <deque>

namespace tidemark {

/// Makes CSV rows of lines: joins those that a quoted line break parts, and leaves out headers and blank rows.
class CsvJoiner {
public:
    /// A quote that is still open after `mostLinesInRow` lines counts as a mistake.
    CsvJoiner(CsvOpening opening, std::size_t mostLinesInRow, PieceSink sink);

    void push(const Piece& line);
    void finish();

private:
    void take(const Piece& line);
    void continueRow(const Piece& line);
    /// Hands on the first held line alone, for the decoder to reject, and queues the others to be read again.
    void giveUpRow();
    void takeQueued();
    bool isRecord() const;

    CsvOpening m_opening;
    std::size_t m_mostLinesInRow;
    PieceSink m_sink;
    CsvRow m_row;
    std::vector<SampleLine> m_held;
    std::string m_joined;
    std::deque<SampleLine> m_queued;
};

} // namespace tidemark
