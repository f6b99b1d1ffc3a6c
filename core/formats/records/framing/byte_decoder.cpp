#include "formats/records/framing/byte_decoder.h"

#include <zlib.h>

#include <utility>
#include <vector>

namespace tidemark {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";
constexpr int kGzipWindowBits = MAX_WBITS + 16;
constexpr std::size_t kUnpackedPiece = std::size_t{64} << 10;

} // namespace

void ByteDecoder::EndInflate::operator()(z_stream_s* stream) const {
    inflateEnd(stream);
    delete stream;
}

Expected<void> ByteDecoder::push(std::string_view bytes) {
    if (m_packed.isKnown)
        return unpack(bytes);
    m_packed.bytes.append(bytes);
    return m_packed.bytes.size() < kGzipMagic.size() ? Expected<void>() : beginUnpacking();
}

Expected<void> ByteDecoder::finish() {
    if (!m_packed.isKnown)
        pushText(m_packed.bytes);
    if (!m_text.isKnown)
        beginText();
    if (m_isInsideGzip)
        return failure("the gzip data is cut short");
    return {};
}

Expected<void> ByteDecoder::beginUnpacking() {
    m_packed.isKnown = true;
    if (m_packed.bytes.starts_with(kGzipMagic)) {
        m_gzip.reset(new z_stream());
        if (inflateInit2(m_gzip.get(), kGzipWindowBits) != Z_OK)
            return failure("there is not enough memory to unpack gzip data");
    }
    return unpack(std::exchange(m_packed.bytes, {}));
}

Expected<void> ByteDecoder::unpack(std::string_view bytes) {
    if (!m_gzip) {
        pushText(bytes);
        return {};
    }
    std::vector<char> piece(kUnpackedPiece);
    m_gzip->next_in = reinterpret_cast<const Bytef*>(bytes.data());
    m_gzip->avail_in = static_cast<uInt>(bytes.size());
    for (bool more = !bytes.empty(); more;) {
        // Tape and block devices pad a file with zeros.
        for (; !m_isInsideGzip && m_gzip->avail_in > 0 && *m_gzip->next_in == 0; --m_gzip->avail_in)
            ++m_gzip->next_in;
        if (!m_isInsideGzip && m_gzip->avail_in == 0)
            break;
        m_gzip->next_out = reinterpret_cast<Bytef*>(piece.data());
        m_gzip->avail_out = static_cast<uInt>(piece.size());
        const int status = inflate(m_gzip.get(), Z_NO_FLUSH);
        pushText({piece.data(), piece.size() - m_gzip->avail_out});
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            return failure("the gzip data is damaged: {}", m_gzip->msg != nullptr ? m_gzip->msg : zError(status));
        m_isInsideGzip = status != Z_STREAM_END;
        more = m_gzip->avail_in > 0 || (m_isInsideGzip && m_gzip->avail_out == 0);
        if (!m_isInsideGzip)
            inflateReset(m_gzip.get()); // gzip files may be joined end to end
    }
    return {};
}

void ByteDecoder::pushText(std::string_view bytes) {
    if (m_text.isKnown) {
        m_output(m_utf16 ? m_utf16->convert(bytes) : bytes);
        return;
    }
    m_text.bytes.append(bytes);
    if (m_text.bytes.size() >= kUtf8Mark.size())
        beginText();
}

void ByteDecoder::beginText() {
    m_text.isKnown = true;
    const std::string opening = std::exchange(m_text.bytes, {});
    // Without a mark, UTF-16 shows by the zero byte in its first, ASCII, character.
    const bool firstIsZero = opening.size() >= 2 && opening[0] == 0;
    const bool secondIsZero = opening.size() >= 2 && opening[1] == 0;
    if (opening.starts_with("\xff\xfe") || (secondIsZero && !firstIsZero))
        m_utf16.emplace("UTF-16LE", 2);
    else if (opening.starts_with("\xfe\xff") || (firstIsZero && !secondIsZero))
        m_utf16.emplace("UTF-16BE", 2);
    const std::string_view text = m_utf16 ? m_utf16->convert(opening) : opening;
    m_output(text.substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0));
}

} // namespace tidemark
