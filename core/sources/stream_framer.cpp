#include "sources/stream_framer.h"

#include "model/text.h"

#include <filesystem>

namespace tidemark {

FramerSettings framerSettings(const InputSettings& input, InputId id) {
    const SourceSettings& source = input.source;
    const std::string name = lowerCase(std::filesystem::path(source.path).filename().string()) + ".";
    return {.input = id,
            .format = source.format,
            .recordsPath = source.recordsPath,
            .isLive = source.isLive(),
            .expectsLines =
                source.job || name.find(".jsonl.") != std::string::npos || name.find(".ndjson.") != std::string::npos,
            .pattern = source.pattern,
            .decimalMark = source.decimalMark,
            .timeField = input.fields.timeField,
            .keepsMessages = source.job != nullptr};
}

Expected<void> StreamFramer::push(std::string_view bytes, RawBatch& batch) {
    if (!bytes.empty() && !std::exchange(m_hasBegun, true)) {
        const bool isContainer = bytes.starts_with(kAvroMagic);
        if (isContainer)
            m_source.format = RecordFormat::Avro;
        if (m_source.format == RecordFormat::Avro || m_source.format == RecordFormat::Protobuf) {
            Expected<std::unique_ptr<BinaryFramer>> binary = BinaryFramer::open(m_source, m_settings, isContainer);
            if (!binary)
                return tl::unexpected(binary.error());
            m_binary = std::move(*binary);
        }
    }
    return m_binary ? m_binary->push(bytes, batch) : m_text.push(bytes, batch);
}

Expected<void> StreamFramer::finish(RawBatch& batch) {
    return m_binary ? m_binary->finish(batch) : m_text.finish(batch);
}

} // namespace tidemark
