#pragma once

#include "model/invariant.h"

#include <cstdint>
#include <memory>
#include <vector>

namespace tidemark {

/// An append-only sequence whose oldest entries can be forgotten; indexes never shift.
/// Full chunks are immutable and shared, so a copy is cheap and safe to read on another thread.
template <typename T>
class SharedLog {
public:
    static constexpr std::int64_t kChunkSize = 4096;

    std::int64_t beginIndex() const { return m_begin; }
    std::int64_t endIndex() const { return tailIndex() + std::ssize(m_tail); }
    bool empty() const { return beginIndex() == endIndex(); }

    const T& operator[](std::int64_t index) const {
        ensure(index >= beginIndex() && index < endIndex(), "only the retained entries of a log are read");
        const auto offset = static_cast<std::size_t>(index - m_begin);
        const std::size_t chunk = offset / kChunkSize;
        return (chunk < m_chunks.size() ? *m_chunks[chunk] : m_tail)[offset % kChunkSize];
    }

    /// The newest entry is never shared, so it can still be changed.
    T& back() { return m_tail.back(); }
    const T& back() const { return m_tail.back(); }

    void push(T value) {
        if (std::ssize(m_tail) == kChunkSize) {
            m_chunks.push_back(std::make_shared<const std::vector<T>>(std::move(m_tail)));
            m_tail = {};
            m_tail.reserve(kChunkSize);
        }
        m_tail.push_back(std::move(value));
    }

    void pushMany(const T& value, std::size_t count) {
        while (count > 0) {
            push(value);
            const std::size_t more = std::min(--count, kChunkSize - m_tail.size());
            m_tail.insert(m_tail.end(), more, value);
            count -= more;
        }
    }

    /// Gives entries new values, by index. Their chunks are copied first, so no copy of the log sees that.
    template <typename Changes>
    void replace(const Changes& changes) {
        std::shared_ptr<std::vector<T>> own;
        for (const auto& [index, value] : changes) {
            const auto offset = static_cast<std::size_t>(index - m_begin);
            const std::size_t chunk = offset / kChunkSize;
            if (chunk < m_chunks.size() && m_chunks[chunk] != own)
                m_chunks[chunk] = own = std::make_shared<std::vector<T>>(*m_chunks[chunk]);
            (chunk < m_chunks.size() ? *own : m_tail).at(offset % kChunkSize) = value;
        }
    }

    /// Frees the whole chunks that lie before `index`.
    void forgetBefore(std::int64_t index) {
        auto kept = m_chunks.begin();
        for (; kept != m_chunks.end() && m_begin + kChunkSize <= index; ++kept)
            m_begin += kChunkSize;
        m_chunks.erase(m_chunks.begin(), kept);
    }

    /// The first index whose entry fails `isBefore`, which holds for a prefix of the entries.
    template <typename Predicate>
    std::int64_t partitionPoint(Predicate isBefore) const {
        return partitionPoint(beginIndex(), endIndex(), isBefore);
    }

    /// The same among the entries from `low` up to `high`.
    template <typename Predicate>
    std::int64_t partitionPoint(std::int64_t low, std::int64_t high, Predicate isBefore) const {
        while (low < high) {
            const std::int64_t middle = low + (high - low) / 2;
            if (isBefore((*this)[middle]))
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

private:
    std::int64_t tailIndex() const { return m_begin + std::ssize(m_chunks) * kChunkSize; }

    std::vector<std::shared_ptr<const std::vector<T>>> m_chunks;
    std::vector<T> m_tail;
    std::int64_t m_begin = 0;
};

} // namespace tidemark
