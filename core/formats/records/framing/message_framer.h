#pragma once

#include "formats/records/framing/record_framer.h"

#include <functional>

namespace tidemark {

class LineReader;

/// Cuts datagrams and broker messages into records. One holds a JSON object, several lines of them, or an array; with
/// the CSV format it holds rows, and the first row of all is the header.
class MessageFramer {
public:
    /// Turns a binary message into JSON, which is valid until its next call.
    using Converter = std::function<Expected<std::string_view>(std::string_view)>;

    explicit MessageFramer(FramerSettings settings, Converter convert = {});

    /// A message that holds nothing readable becomes a faulty record, so that it is counted.
    void push(std::string_view message, const Envelope& envelope, RawBatch& batch);
    /// Stands in for a message that was too long to take.
    void pushOverlong(const Envelope& envelope, RawBatch& batch);

    std::vector<std::string> takeWarnings() { return std::exchange(m_warnings, {}); }

private:
    void pushText(std::string_view message, const Envelope& envelope, RawBatch& batch);
    Expected<void> split(std::string_view message);
    void splitLines(std::string_view message);
    Expected<void> splitRows(std::string_view message);
    /// Leaves nothing of the message in the framer, not even a row with an unclosed quote.
    Expected<void> frameWhole(std::string_view message, RecordFramer& framer);

    FramerSettings m_settings;
    Converter m_convert;
    std::shared_ptr<LineReader> m_lines;
    std::optional<RecordFramer> m_rows;
    RawBatch m_scratch;
    bool m_hasSoughtRecords = false;
    std::int64_t m_count = 0;
    std::vector<std::string> m_warnings;
};

} // namespace tidemark
