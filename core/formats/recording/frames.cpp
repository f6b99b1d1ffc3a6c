#include "formats/recording/frames.h"

#include "model/text.h"

#include <zlib.h>

#include <cstring>
#include <endian.h>
#include <istream>

namespace tidemark {
namespace {

/// Room for the longest scenario, or the longest record with its envelope.
constexpr std::uint32_t kLongestFrame = 128U << 20;

std::uint32_t checksumOf(std::string_view bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace

void appendFrame(std::string& bytes, FrameKind kind, std::string_view payload) {
    const std::size_t start = bytes.size();
    bytes.append(kFrameHeadBytes, '\0').append(1, static_cast<char>(kind)).append(payload);
    const std::string_view frame = std::string_view(bytes).substr(start + kFrameHeadBytes);
    const std::array head{htole32(static_cast<std::uint32_t>(frame.size())), htole32(checksumOf(frame))};
    std::memcpy(&bytes[start], head.data(), sizeof head);
}

std::array<std::uint32_t, 2> frameHeadOf(std::string_view bytes) {
    std::array<std::uint32_t, 2> head{};
    std::memcpy(head.data(), bytes.data(), sizeof head);
    return {le32toh(head[0]), le32toh(head[1])};
}

Expected<void> FrameReader::readMagic() {
    std::array<char, 32> line{};
    m_in.getline(line.data(), line.size());
    m_bytesRead = m_in.gcount();
    const std::string_view text(line.data());
    if (!m_in || !text.starts_with(kRecordingMagic))
        return failure("it is not a recording");
    const std::string_view version = text.substr(kRecordingMagic.size());
    m_version = version.size() == 1 ? version.front() - '0' : 0;
    if (m_version < 1 || m_version > kRecordingVersion)
        return failure("it is a recording of version {}, but this Tidemark reads only up to {}: install a newer one",
                       version, kRecordingVersion);
    return {};
}

/// In steps, so that a damaged length costs no more memory than the file has bytes.
bool FrameReader::readUpTo(std::size_t size) {
    while (m_in && m_frame.size() < size) {
        const std::size_t before = m_frame.size();
        m_frame.resize(std::min(size, 2 * before + 4096));
        m_bytesRead += m_in.read(&m_frame[before], static_cast<std::streamsize>(m_frame.size() - before)).gcount();
        m_frame.resize(before + static_cast<std::size_t>(m_in.gcount()));
    }
    return static_cast<bool>(m_in);
}

Expected<bool> FrameReader::next() {
    if (m_bytesRead == 0) {
        if (const Expected<void> magic = readMagic(); !magic)
            return tl::unexpected(magic.error());
    }
    m_frameStart = m_bytesRead;
    m_frame.clear();
    if (readUpTo(kFrameHeadBytes)) {
        const auto [length, checksum] = frameHeadOf(m_frame);
        if (length == 0 || length > kLongestFrame)
            return damage();
        if (readUpTo(kFrameHeadBytes + length))
            return checksumOf(tail().substr(kFrameHeadBytes)) == checksum ? Expected<bool>(true) : damage();
    }
    return m_in.bad() ? Expected<bool>(failure("{}", systemError())) : false;
}

tl::unexpected<Error> FrameReader::damage() const {
    return failure("it is damaged at byte {}", formatCount(m_frameStart));
}

} // namespace tidemark
