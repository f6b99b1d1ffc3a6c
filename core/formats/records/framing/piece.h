#pragma once

#include "formats/records/record_limits.h"

#include <fmt/format.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace tidemark {

/// A line or a record cut from a stream of text.
struct Piece {
    std::string_view text;
    /// The line on which it starts.
    std::int64_t line = 0;
    /// Why it is unusable, if it is; `text` is then only its beginning.
    std::string_view fault;
};

using PieceSink = std::function<void(const Piece&)>;

/// Gathers a piece that comes in several parts, and keeps only the beginning of one that is too long.
class PieceBuffer {
public:
    PieceBuffer() = default;
    explicit PieceBuffer(std::size_t limit) : m_limit(limit) {}

    bool empty() const { return m_text.empty(); }

    void append(std::string_view part) {
        if (!m_isTooLong && m_text.size() + part.size() > m_limit) {
            m_isTooLong = true;
            m_text = m_text.substr(0, kKeptBytes).append(part.substr(0, kKeptBytes));
            cutBeforeCharacter();
        }
        if (!m_isTooLong)
            m_text.append(part);
    }

    /// Hands on what it holds, followed by `lastPart`, and starts afresh.
    void handOn(std::string_view lastPart, std::int64_t line, const PieceSink& sink) {
        if (m_text.empty() && lastPart.size() <= m_limit) {
            sink({lastPart, line});
            return;
        }
        append(lastPart);
        sink({m_text, line, m_isTooLong ? fmt::format("the record is longer than {} MiB", m_limit >> 20) : ""});
        m_text.clear();
        m_isTooLong = false;
    }

private:
    static constexpr std::size_t kKeptBytes = 256;

    void cutBeforeCharacter() {
        std::size_t length = kKeptBytes - 1;
        while (length > kKeptBytes - 4 && (m_text[length] & 0xc0) == 0x80)
            --length;
        m_text.resize(length);
        m_text.shrink_to_fit();
    }

    std::size_t m_limit = kMaxRecordBytes;
    std::string m_text;
    bool m_isTooLong = false;
};

} // namespace tidemark
