#include "formats/recording/frames.h"

#include "model/text.h"

#include <zlib.h>

#include <array>
#include <istream>

namespace tidemark {
namespace {

/// Room for the longest scenario, or the longest record with its envelope.
constexpr std::uint32_t kLongestFrame = 128U << 20;

std::uint32_t checksumOf(std::string_view bytes) {
    return static_cast<std::uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void putWord(char* bytes, std::uint32_t word) {
    for (int index = 0; index < 4; ++index)
        bytes[index] = static_cast<char>(word >> (8 * index));
}

std::uint32_t integerAt(const char* bytes) {
    std::uint32_t word = 0;
    for (int index = 0; index < 4; ++index)
        word |= std::uint32_t{static_cast<std::uint8_t>(bytes[index])} << (8 * index);
    return word;
}

} // namespace

void appendFrame(std::string& bytes, FrameKind kind, std::string_view payload) {
    const std::size_t start = bytes.size();
    bytes.append(8, '\0').append(1, static_cast<char>(kind)).append(payload);
    const std::string_view frame = std::string_view(bytes).substr(start + 8);
    putWord(&bytes[start], static_cast<std::uint32_t>(frame.size()));
    putWord(&bytes[start + 4], checksumOf(frame));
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

bool FrameReader::readExactly(char* into, std::size_t count) {
    m_bytesRead += m_in.read(into, static_cast<std::streamsize>(count)).gcount();
    m_isCutShort = !m_in && m_bytesRead > m_frameStart;
    return static_cast<bool>(m_in);
}

Expected<bool> FrameReader::next() {
    if (m_bytesRead == 0) {
        if (const Expected<void> magic = readMagic(); !magic)
            return tl::unexpected(magic.error());
    }
    m_frameStart = m_bytesRead;
    std::array<char, 8> head{};
    if (!readExactly(head.data(), head.size()))
        return m_in.bad() ? Expected<bool>(failure("{}", systemError())) : false;
    const std::uint32_t length = integerAt(head.data());
    if (length == 0 || length > kLongestFrame)
        return damage();
    // In steps, so that a damaged length costs no more memory than the file has bytes.
    for (m_frame.clear(); m_frame.size() < length;) {
        const std::size_t size = m_frame.size();
        m_frame.resize(std::min<std::size_t>(length, 2 * size + 4096));
        if (!readExactly(&m_frame[size], m_frame.size() - size))
            return false;
    }
    if (checksumOf(m_frame) != integerAt(&head[4]))
        return damage();
    return true;
}

tl::unexpected<Error> FrameReader::damage() const {
    return failure("it is damaged at byte {}", formatCount(m_frameStart));
}

} // namespace tidemark
