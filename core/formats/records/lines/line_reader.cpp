#include "formats/records/lines/line_reader.h"

#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Whether the reader takes a line without a fault.
std::function<bool(std::string_view)> takenBy(const std::shared_ptr<LineReader>& reader) {
    return [reader](std::string_view text) {
        bool isTaken = false;
        reader->push({text}, [&](const Piece& record, const Envelope&) { isTaken = record.fault.empty(); });
        return isTaken;
    };
}

/// Stack traces and banners may outnumber the lines that start a record, but they are mostly indented.
bool isLogWithTraces(std::span<const SampleLine> lines) {
    const auto startsRecord = [](const SampleLine& line) { return looksLikeLog(line.text); };
    const auto isFlush = [](const SampleLine& line) { return line.text.find_first_of(" \t") != 0; };
    const auto first = std::ranges::find_if(lines, startsRecord);
    if (first == lines.end())
        return false;
    const bool followsHeader =
        first != lines.begin() && isFlush(first[-1]) && first[-1].text.find_first_of(",;\t|") != std::string::npos;
    return !followsHeader && 4 * std::ranges::count_if(lines, startsRecord) >= std::ranges::count_if(lines, isFlush);
}

} // namespace

void LineReader::push(const Piece& line, const Sink& sink) {
    if (!line.fault.empty()) {
        finish(sink);
        sink(line, {});
    } else if (!trimmed(line.text).empty()) {
        m_object.clear();
        if (const Expected<void> outcome = read(line, sink); !outcome)
            sink({line.text, line.line, outcome.error().message}, {});
    }
}

std::optional<RecordFormat> sniffLineFormat(std::span<const SampleLine> lines) {
    constexpr std::size_t kMostLines = 40;
    std::vector<std::string_view> texts;
    for (const SampleLine& line : lines) {
        if (texts.size() < kMostLines && !line.text.starts_with('#'))
            texts.push_back(line.text);
    }
    if (texts.empty())
        return std::nullopt;
    const auto fitsMost = [&](const auto& fits) { return std::ranges::count_if(texts, fits) * 2 > std::ssize(texts); };
    // A first line with a separator that does not fit is the header of a table.
    const auto isWhole = [&](const auto& fits, std::string_view separators) {
        return fitsMost(fits) && (fits(texts.front()) || texts.front().find_first_of(separators) == std::string::npos);
    };
    if (isWhole(looksPrefixed, "\t"))
        return RecordFormat::Prefixed;
    if (fitsMost(takenBy(makeAccessLogReader())))
        return RecordFormat::AccessLog;
    if (isWhole(looksLikeLogfmt, ",;\t|"))
        return RecordFormat::Logfmt;
    if (isWhole(takenBy(makeInfluxReader()), ",;\t|"))
        return RecordFormat::Influx;
    if (looksLikeLog(texts.front()) || isLogWithTraces(lines))
        return RecordFormat::Log;
    return std::nullopt;
}

std::unique_ptr<LineReader> makeLineReader(RecordFormat format, const std::string& pattern) {
    if (!pattern.empty())
        return makePatternReader(pattern);
    switch (format) {
    case RecordFormat::Prefixed:
        return makePrefixedReader();
    case RecordFormat::Logfmt:
        return makeLogfmtReader();
    case RecordFormat::Influx:
        return makeInfluxReader();
    case RecordFormat::AccessLog:
        return makeAccessLogReader();
    case RecordFormat::Log:
        return makeLogReader();
    default:
        return nullptr;
    }
}

} // namespace tidemark
