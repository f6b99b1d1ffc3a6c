#include "sources/binary/avro_codecs.h"

#include "sources/files/archive.h"
#include "values/field_value.h"

#include <algorithm>
#include <array>
#include <snappy.h>
#include <zlib.h>

namespace tidemark {
namespace {

std::optional<std::string> inflated(std::string_view packed) {
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(packed.data()),
                    .avail_in = static_cast<uInt>(packed.size())};
    std::string block;
    int status = inflateInit2(&stream, -MAX_WBITS);
    while (status == Z_OK && stream.total_out <= kMaxAvroBlockBytes) {
        block.resize(std::min(2 * block.size() + 4 * packed.size() + 64, kMaxAvroBlockBytes + 1));
        stream.next_out = reinterpret_cast<Bytef*>(block.data()) + stream.total_out;
        stream.avail_out = static_cast<uInt>(block.size() - stream.total_out);
        status = inflate(&stream, Z_NO_FLUSH);
    }
    block.resize(stream.total_out);
    inflateEnd(&stream);
    return status == Z_STREAM_END ? std::optional(block) : std::nullopt;
}

/// Avro adds the CRC-32 of the unpacked bytes, highest byte first.
std::optional<std::string> unsnapped(std::string_view packed) {
    constexpr std::size_t kSumBytes = 4;
    const std::size_t size = std::max(packed.size(), kSumBytes) - kSumBytes;
    std::string block;
    if (std::size_t length = 0; !snappy::GetUncompressedLength(packed.data(), size, &length) ||
                                length > kMaxAvroBlockBytes || !snappy::Uncompress(packed.data(), size, &block))
        return std::nullopt;
    uLong sum = 0;
    for (const char byte : packed.substr(size))
        sum = sum << 8 | static_cast<unsigned char>(byte);
    return sum == crc32_z(0, reinterpret_cast<const Bytef*>(block.data()), block.size()) ? std::optional(block)
                                                                                         : std::nullopt;
}

std::optional<std::string> unarchived(std::string_view packed) {
    Archive archive([&] { return std::exchange(packed, {}); }, Archive::Content::OneStream);
    std::string block;
    // Packed bytes that hold nothing have no member.
    Expected<std::string_view> piece = archive.nextMember().and_then(
        [&](const std::optional<std::string>& member) { return member ? archive.read() : std::string_view(); });
    for (; piece && !piece->empty() && block.size() <= kMaxAvroBlockBytes; piece = archive.read())
        block += *piece;
    return piece && piece->empty() ? std::optional(block) : std::nullopt;
}

} // namespace

Expected<void> checkAvroCodec(const std::string& codec) {
    if (std::ranges::count(std::array{"null", "deflate", "snappy", "zstandard", "bzip2", "xz"}, codec) > 0)
        return {};
    return failure("its Avro codec {} is unknown", quotedExcerpt(codec));
}

Expected<std::string> unpackAvroBlock(const std::string& codec, std::string_view packed) {
    std::optional<std::string> block = codec == "null"      ? std::string(packed)
                                       : codec == "deflate" ? inflated(packed)
                                       : codec == "snappy"  ? unsnapped(packed)
                                                            : unarchived(packed);
    if (!block)
        return failure("its Avro block is damaged, or unpacks to over 64 MiB");
    return std::move(*block);
}

} // namespace tidemark
