#pragma once

#include "formats/records/framing/record_framer.h"
#include "sources/binary/binary_framer.h"

namespace tidemark {

FramerSettings framerSettings(const InputSettings& input, InputId id);

/// Cuts the bytes of a file, a pipe or a connection into records, whether they are text, Avro or Protobuf.
class StreamFramer {
public:
    StreamFramer(SourceSettings source, const FramerSettings& settings)
        : m_source(std::move(source)), m_settings(settings), m_text(settings) {}

    /// As those of `RecordFramer`.
    Expected<void> push(std::string_view bytes, RawBatch& batch);
    Expected<void> finish(RawBatch& batch);

    RecordFormat format() const { return m_binary ? m_source.format : m_text.format(); }
    /// The framer for text. If the stream is binary, it has been given no bytes.
    RecordFramer& text() { return m_text; }

private:
    SourceSettings m_source;
    FramerSettings m_settings;
    RecordFramer m_text;
    std::unique_ptr<BinaryFramer> m_binary;
    bool m_hasBegun = false;
};

} // namespace tidemark
