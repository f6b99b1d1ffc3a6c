#include "formats/records/framing/line_splitter.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kMostSampleLines = 1000;

} // namespace

void LineSplitter::push(std::string_view text) {
    if (text.empty())
        return;
    std::size_t start = m_isAfterReturn && text.front() == '\n' ? 1 : 0;
    // Each is sought again only once it is passed, so that the one that a file never uses costs a single search.
    std::size_t feed = text.find('\n', start);
    std::size_t carriageReturn = text.find('\r', start);
    for (std::size_t end = 0; (end = std::min(feed, carriageReturn)) != std::string_view::npos;) {
        m_partial.handOn(text.substr(start, end - start), m_line++, m_sink);
        start = end + (end == carriageReturn && feed == end + 1 ? 2 : 1);
        if (feed < start)
            feed = text.find('\n', start);
        if (carriageReturn < start)
            carriageReturn = text.find('\r', start);
    }
    m_partial.append(text.substr(start));
    m_isAfterReturn = text.back() == '\r';
}

void LineSplitter::finish() {
    if (!m_partial.empty())
        m_partial.handOn({}, m_line++, m_sink);
}

std::vector<SampleLine> sampleLines(std::string_view sample, bool isWhole) {
    std::vector<SampleLine> lines;
    LineSplitter splitter([&lines](const Piece& piece) {
        if (lines.size() < kMostSampleLines && !trimmed(piece.text).empty())
            lines.push_back({std::string(piece.text), piece.line});
    });
    splitter.push(sample);
    if (isWhole || lines.empty())
        splitter.finish();
    return lines;
}

} // namespace tidemark
