#pragma once

#include "model/raw_batch.h"

namespace tidemark {

/// It holds about a millisecond's work, and still fits the processor's cache.
inline bool isFull(const RawBatch& batch) {
    constexpr std::size_t kRecords = 4096;
    constexpr std::size_t kBytes = std::size_t{512} << 10;
    return batch.size() >= kRecords || batch.byteCount() >= kBytes;
}

} // namespace tidemark
