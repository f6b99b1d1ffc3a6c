#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <limits>
#include <vector>

namespace tidemark {

/// Whole numbers that never change, each kept as its distance from the lowest, in as few bytes as the largest
/// distance needs. The times of a few thousand neighbouring events take three bytes each, and equal numbers none.
class PackedColumn {
public:
    PackedColumn() = default;

    template <typename ValueAt>
    PackedColumn(std::size_t count, ValueAt valueAt) {
        std::int64_t low = std::numeric_limits<std::int64_t>::max();
        std::int64_t high = std::numeric_limits<std::int64_t>::min();
        for (std::size_t index = 0; index < count; ++index) {
            const auto value = static_cast<std::int64_t>(valueAt(index));
            low = std::min(low, value);
            high = std::max(high, value);
        }
        m_base = static_cast<Word>(low);
        m_width = static_cast<std::size_t>(std::bit_width(static_cast<Word>(high) - m_base) + 7) / 8;
        m_mask = m_width == sizeof(Word) ? ~Word{0} : (Word{1} << 8 * m_width) - 1;
        m_bytes.resize(count * m_width + sizeof(Word));
        unsigned char* const bytes = m_bytes.data();
        for (std::size_t index = 0, width = m_width; width > 0 && index < count; ++index) {
            const Word distance = static_cast<Word>(valueAt(index)) - static_cast<Word>(low);
            std::memcpy(bytes + index * width, &distance, sizeof(Word));
        }
    }

    template <typename Value = std::int64_t>
    Value at(std::size_t index) const {
        return static_cast<Value>(m_base + (wordAt(m_bytes.data() + index * m_width) & m_mask));
    }

    /// Calls `visit(n, value)` for `count` numbers from `first` on, where n counts from 0.
    template <typename Visitor>
    void forEach(std::size_t first, std::size_t count, Visitor visit) const {
        // Copies, which the compiler need not read again after each visit.
        const Word base = m_base;
        const Word mask = m_mask;
        const std::size_t width = m_width;
        const unsigned char* bytes = m_bytes.data() + first * width;
        for (std::size_t index = 0; index < count; ++index, bytes += width)
            visit(index, static_cast<std::int64_t>(base + (wordAt(bytes) & mask)));
    }

    std::size_t byteCount() const { return m_bytes.size(); }
    bool operator==(const PackedColumn&) const = default;

private:
    using Word = std::uint64_t;
    // A whole word is read and written at each number, so its low bytes must come first.
    static_assert(std::endian::native == std::endian::little);

    static Word wordAt(const unsigned char* bytes) {
        Word word = 0;
        std::memcpy(&word, bytes, sizeof(Word));
        return word;
    }

    Word m_base = 0;
    Word m_mask = 0;
    std::size_t m_width = 0;
    std::vector<unsigned char> m_bytes;
};

} // namespace tidemark
