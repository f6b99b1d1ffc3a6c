#include "formats/records/framing/message_framer.h"

#include "formats/records/framing/nested_records.h"
#include "formats/records/framing/transcoder.h"
#include "formats/records/lines/line_reader.h"
#include "formats/records/record_limits.h"
#include "model/text.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

constexpr std::string_view kOverlongMessage = "the message is longer than 16 MiB";

bool isOneLine(std::string_view text) {
    return text.find('\n') == std::string_view::npos && text.find('\r') == std::string_view::npos;
}

} // namespace

MessageFramer::MessageFramer(FramerSettings settings, Converter convert)
    : m_settings(std::move(settings)), m_convert(std::move(convert)),
      m_lines(makeLineReader(m_settings.format, m_settings.pattern)) {
    m_settings.isLive = m_settings.format == RecordFormat::Csv;
}

void MessageFramer::push(std::string_view message, const Envelope& envelope, RawBatch& batch) {
    if (message.size() > kMaxRecordBytes) {
        pushOverlong(envelope, batch);
        return;
    }
    const Expected<std::string_view> text = envelope.isTombstone ? "{}" : m_convert ? m_convert(message) : message;
    if (text && envelope.isTombstone)
        batch.add({*text, m_settings.input, ++m_count, kMinusInfinity, {}, envelope});
    else if (text)
        pushText(*text, envelope, batch);
    else // all its bytes are kept, so that it can be looked into
        batch.add({spellBytes(message), m_settings.input, ++m_count, kMinusInfinity, text.error().message, envelope});
}

void MessageFramer::pushText(std::string_view message, const Envelope& envelope, RawBatch& batch) {
    RawRecord record{.text = trimmed(message), .input = m_settings.input, .line = ++m_count, .envelope = envelope};
    if (m_settings.keepsMessages && !m_lines && m_settings.format != RecordFormat::Csv &&
        m_settings.recordsPath.empty()) {
        record.text = message;
        batch.add(record);
        return;
    }
    if (!m_lines && m_settings.recordsPath.empty() && record.text.starts_with('{') &&
        !std::exchange(m_hasSoughtRecords, true)) {
        m_settings.recordsPath = findNestedRecords(record.text, m_settings.timeField, 0).value_or("");
        if (!m_settings.recordsPath.empty())
            m_warnings.push_back(recordsWarning(m_settings.recordsPath));
    }
    const bool mayBeWhole = !m_lines && m_settings.format != RecordFormat::Csv && m_settings.recordsPath.empty() &&
                            record.text.starts_with('{');
    if (mayBeWhole && isUtf8(record.text) && (isOneLine(record.text) || nlohmann::json::accept(record.text))) {
        batch.add(record);
        return;
    }
    m_scratch.clear();
    const Expected<void> outcome = record.text.empty() ? failure("the message is empty") : split(message);
    for (std::size_t index = 0; index < m_scratch.size(); ++index) {
        RawRecord part = m_scratch[index];
        part.line = record.line;
        part.envelope = envelope;
        part.envelope.parent = m_scratch[index].envelope.parent;
        batch.add(part, m_scratch.layout(index));
    }
    if (!outcome)
        batch.add({.input = record.input, .line = record.line, .fault = outcome.error().message, .envelope = envelope});
}

void MessageFramer::pushOverlong(const Envelope& envelope, RawBatch& batch) {
    batch.add({.input = m_settings.input, .line = ++m_count, .fault = kOverlongMessage, .envelope = envelope});
}

void MessageFramer::splitLines(std::string_view message) {
    const LineReader::Sink add = [this](const Piece& piece, const Envelope&) {
        m_scratch.add({.text = piece.text, .input = m_settings.input, .fault = piece.fault});
    };
    LineSplitter lines([&](const Piece& line) { m_lines->push(line, add); });
    lines.push(message);
    lines.finish();
    m_lines->finish(add);
}

Expected<void> MessageFramer::split(std::string_view message) {
    if (m_lines) {
        splitLines(isUtf8(message) ? message : std::string_view(spellBytes(message)));
        return {};
    }
    if (m_settings.format == RecordFormat::Csv)
        return splitRows(message);
    FramerSettings settings = m_settings;
    const bool isDocument = trimmed(message).starts_with('[') || !settings.recordsPath.empty();
    settings.format = isDocument ? RecordFormat::Json : RecordFormat::JsonLines;
    settings.expectsLines = true;
    RecordFramer framer(settings);
    return frameWhole(message, framer);
}

/// One framer serves all the messages, so that only the first is searched for a header. A packed message is a stream
/// of its own.
Expected<void> MessageFramer::splitRows(std::string_view message) {
    const bool isPacked = message.starts_with("\x1f\x8b");
    if (!m_rows || isPacked)
        m_rows.emplace(m_settings);
    Expected<void> outcome = isPacked ? frameWhole(message, *m_rows) : frameWhole(std::string(message) + "\n", *m_rows);
    if (outcome)
        m_settings.earlierLayout = m_rows->layout();
    if (!outcome || isPacked)
        m_rows.reset();
    return outcome;
}

Expected<void> MessageFramer::frameWhole(std::string_view message, RecordFramer& framer) {
    // In slices, since packed bytes can unpack to a thousand times their size.
    constexpr std::size_t kSlice = std::size_t{4} << 10;
    Expected<void> outcome;
    for (std::size_t from = 0; from < message.size() && outcome; from += kSlice) {
        outcome = framer.push(message.substr(from, kSlice), m_scratch);
        if (m_scratch.byteCount() > kMaxRecordBytes) {
            m_scratch.clear();
            return failure("{}", kOverlongMessage);
        }
    }
    outcome = outcome.and_then([&] { return framer.finish(m_scratch); });
    for (std::string& warning : framer.takeWarnings()) {
        if (std::ranges::find(m_warnings, warning) == m_warnings.end())
            m_warnings.push_back(std::move(warning));
    }
    return outcome;
}

} // namespace tidemark
