#pragma once

#include "formats/records/framing/transcoder.h"
#include "model/error.h"

#include <functional>
#include <memory>
#include <optional>

struct z_stream_s;

namespace tidemark {

/// Unpacks gzip, converts UTF-16 and drops a byte order mark, as a stream's first bytes call for.
class ByteDecoder {
public:
    /// Takes the text piece by piece.
    using Output = std::function<void(std::string_view)>;

    explicit ByteDecoder(Output output) : m_output(std::move(output)) {}

    Expected<void> push(std::string_view bytes);
    Expected<void> finish();

private:
    /// Holds a stream's first bytes back until there are enough to tell what it is.
    struct Opening {
        std::string bytes;
        bool isKnown = false;
    };

    struct EndInflate {
        void operator()(z_stream_s* stream) const;
    };

    Expected<void> beginUnpacking();
    Expected<void> unpack(std::string_view bytes);
    void pushText(std::string_view bytes);
    void beginText();

    Output m_output;
    Opening m_packed;
    Opening m_text;
    std::unique_ptr<z_stream_s, EndInflate> m_gzip;
    bool m_isInsideGzip = false;
    std::optional<Transcoder> m_utf16;
};

} // namespace tidemark
