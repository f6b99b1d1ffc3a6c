#pragma once

#include "model/error.h"

#include <string>

namespace tidemark {

/// Packed or unpacked.
constexpr std::size_t kMaxAvroBlockBytes = std::size_t{64} << 20;

Expected<void> checkAvroCodec(const std::string& codec);
/// The records of one block of a container.
Expected<std::string> unpackAvroBlock(const std::string& codec, std::string_view packed);

} // namespace tidemark
