#pragma once

#include "formats/records/framing/piece.h"

#include <vector>

namespace tidemark {

/// Cuts a stream of text at LF, CRLF or CR. Blank lines are handed on too.
class LineSplitter {
public:
    explicit LineSplitter(PieceSink sink) : m_sink(std::move(sink)) {}

    void push(std::string_view text);
    void finish();

private:
    PieceSink m_sink;
    PieceBuffer m_partial;
    std::int64_t m_line = 1;
    bool m_isAfterReturn = false;
};

struct SampleLine {
    std::string text;
    std::int64_t line = 0;
};

/// The first lines of `sample` that are not blank. Unless it `isWhole`, a last line without its end is left out.
std::vector<SampleLine> sampleLines(std::string_view sample, bool isWhole);

} // namespace tidemark
