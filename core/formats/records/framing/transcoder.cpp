#include "formats/records/framing/transcoder.h"

#include <simdjson.h>

#include <algorithm>
#include <cerrno>

namespace tidemark {
namespace {

constexpr std::string_view kReplacement = "\ufffd";

bool isOpen(iconv_t converter) {
    return reinterpret_cast<std::intptr_t>(converter) != -1;
}

} // namespace

Transcoder::Transcoder(const char* encoding, std::size_t unitSize)
    : m_converter(iconv_open("UTF-8", encoding)), m_unitSize(unitSize) {}

Transcoder::~Transcoder() {
    if (isOpen(m_converter))
        iconv_close(m_converter);
}

std::string_view Transcoder::convert(std::string_view bytes) {
    m_input.append(bytes);
    m_output.resize(m_input.size() * kReplacement.size()); // no byte grows to more
    char* in = m_input.data();
    char* out = m_output.data();
    std::size_t inLeft = m_input.size();
    std::size_t outLeft = m_output.size();
    while (inLeft >= m_unitSize) {
        if (iconv(m_converter, &in, &inLeft, &out, &outLeft) != static_cast<std::size_t>(-1) || errno == EINVAL)
            break;
        out = std::ranges::copy(kReplacement, out).out;
        outLeft -= kReplacement.size();
        in += m_unitSize;
        inLeft -= m_unitSize;
    }
    m_input.erase(0, m_input.size() - inLeft);
    return {m_output.data(), out};
}

bool isUtf8(std::string_view text) {
    return simdjson::validate_utf8(text.data(), text.size());
}

} // namespace tidemark
