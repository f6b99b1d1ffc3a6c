#pragma once

#include <iconv.h>

#include <string>
#include <string_view>

namespace tidemark {

/// Converts a stream of text to UTF-8. What is not valid becomes U+FFFD.
class Transcoder {
public:
    /// `encoding` is an iconv name, and `unitSize` the bytes in its smallest character.
    Transcoder(const char* encoding, std::size_t unitSize);
    Transcoder(const Transcoder&) = delete;
    Transcoder& operator=(const Transcoder&) = delete;
    ~Transcoder();

    /// Valid until the next call. A character that is cut off waits for its rest.
    std::string_view convert(std::string_view bytes);

private:
    iconv_t m_converter;
    std::size_t m_unitSize;
    std::string m_input;
    std::string m_output;
};

bool isUtf8(std::string_view text);

} // namespace tidemark
