#include "formats/records/framing/message_framer.h"

#include "formats/records/framing/transcoder.h"
#include "formats/records/record_limits.h"
#include "model/text.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

bool isOneLine(std::string_view text) {
    return text.find('\n') == std::string_view::npos && text.find('\r') == std::string_view::npos;
}

} // namespace

MessageFramer::MessageFramer(FramerSettings settings) : m_settings(std::move(settings)) {
    m_settings.isLive = m_settings.format == RecordFormat::Csv;
    if (m_settings.isLive)
        m_rows.emplace(m_settings);
}

void MessageFramer::push(std::string_view message, const Envelope& envelope, RawBatch& batch) {
    if (message.size() > kMaxRecordBytes) {
        pushOverlong(envelope, batch);
        return;
    }
    RawRecord record{.text = trimmed(message), .input = m_settings.input, .line = ++m_count, .envelope = envelope};
    const bool mayBeWhole = !m_rows && m_settings.recordsPath.empty() && record.text.starts_with('{');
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
        batch.add(part, m_scratch.layout(index));
    }
    if (!outcome)
        batch.add({.input = record.input, .line = record.line, .fault = outcome.error().message, .envelope = envelope});
}

void MessageFramer::pushOverlong(const Envelope& envelope, RawBatch& batch) {
    batch.add({.input = m_settings.input,
               .line = ++m_count,
               .fault = "the message is longer than 16 MiB",
               .envelope = envelope});
}

Expected<void> MessageFramer::split(std::string_view message) {
    if (m_rows) {
        Expected<void> outcome =
            m_rows->push(message, m_scratch).and_then([&] { return m_rows->push("\n", m_scratch); });
        m_warnings = m_rows->takeWarnings();
        return outcome;
    }
    FramerSettings settings = m_settings;
    const bool isDocument = trimmed(message).starts_with('[') || !settings.recordsPath.empty();
    settings.format = isDocument ? RecordFormat::Json : RecordFormat::JsonLines;
    RecordFramer framer(settings);
    return framer.push(message, m_scratch).and_then([&] { return framer.finish(m_scratch); });
}

} // namespace tidemark
