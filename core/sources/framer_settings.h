#pragma once

#include "formats/records/framing/record_framer.h"
#include "model/text.h"

namespace tidemark {

inline FramerSettings framerSettings(const SourceSettings& source, InputId id) {
    std::string name = lowerCase(source.path);
    name.resize(name.size() - (name.ends_with(".gz") ? 3 : 0));
    return {.input = id,
            .format = source.format,
            .recordsPath = source.recordsPath,
            .isLive = source.isLive(),
            .expectsLines = name.ends_with(".jsonl") || name.ends_with(".ndjson")};
}

} // namespace tidemark
