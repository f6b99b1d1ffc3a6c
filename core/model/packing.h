#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

/// Seven bits to a byte, lowest first; the top bit says that more follow.
inline void packUnsigned(std::string& bytes, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        bytes.push_back(static_cast<char>(value | 0x80));
    bytes.push_back(static_cast<char>(value));
}

/// The sign goes in the lowest bit, so that small negative numbers stay short.
inline void packSigned(std::string& bytes, std::int64_t value) {
    packUnsigned(bytes, (static_cast<std::uint64_t>(value) << 1) ^ static_cast<std::uint64_t>(value >> 63));
}

/// The length plus one, or 0 for none, and then the text.
inline void packOptionalText(std::string& bytes, std::optional<std::string_view> text) {
    packUnsigned(bytes, text ? text->size() + 1 : 0);
    if (text)
        bytes.append(*text);
}

/// Reads what the `pack` functions wrote. Reading past the end gives zeros and sets `overran`.
class Unpacker {
public:
    explicit Unpacker(std::string_view bytes) : m_rest(bytes) {}

    bool atEnd() const { return m_rest.empty(); }
    std::string_view rest() const { return m_rest; }
    bool overran() const { return m_overran; }

    std::uint64_t unsignedNumber() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64 && !m_rest.empty(); shift += 7) {
            const auto byte = static_cast<std::uint8_t>(m_rest.front());
            m_rest.remove_prefix(1);
            value |= static_cast<std::uint64_t>(byte & 0x7f) << shift;
            if (byte < 0x80)
                return value;
        }
        overrun();
        return 0;
    }

    std::int64_t signedNumber() {
        const std::uint64_t value = unsignedNumber();
        return static_cast<std::int64_t>((value >> 1) ^ (0 - (value & 1)));
    }

    std::string_view bytes(std::uint64_t count) {
        if (count > m_rest.size())
            overrun();
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    std::optional<std::string_view> optionalText() {
        const std::uint64_t size = unsignedNumber();
        const std::string_view text = bytes(size == 0 ? 0 : size - 1);
        return size == 0 || m_overran ? std::nullopt : std::optional(text);
    }

    std::string_view text() { return optionalText().value_or(std::string_view()); }

private:
    void overrun() {
        m_overran = true;
        m_rest = {};
    }

    std::string_view m_rest;
    bool m_overran = false;
};

} // namespace tidemark
