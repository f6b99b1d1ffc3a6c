#include "formats/records/payload_reader.h"

#include "formats/records/framing/message_framer.h"

namespace tidemark {

Expected<void> PayloadReader::frame(std::string_view text) {
    m_rows.clear();
    if (m_codec == Codec::Json) {
        MessageFramer({}).push(text, {}, m_rows);
        return {};
    }
    RecordFramer framer({.format = RecordFormat::Csv});
    Expected<void> outcome = framer.push(text, m_rows).and_then([&] { return framer.finish(m_rows); });
    if (outcome && m_rows.empty())
        return failure("it has no row below its header");
    return outcome;
}

Expected<void> PayloadReader::read(const FieldValue& payload, const std::function<void(std::vector<Field>)>& visit) {
    if (payload.isNull())
        return failure("is missing");
    Expected<void> outcome = frame(payload.text);
    for (std::size_t index = 0; outcome && index < m_rows.size(); ++index) {
        outcome = m_reader.read(m_rows, index);
        if (outcome && visit)
            visit(m_reader.fields());
    }
    return outcome ? outcome : failure("cannot be decoded: {}", outcome.error().message);
}

} // namespace tidemark
