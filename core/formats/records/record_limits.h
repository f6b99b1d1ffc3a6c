#pragma once

#include <cstddef>

namespace tidemark {

constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxNesting = 256;
constexpr std::size_t kMaxColumns = 10'000;
/// A document whose records are in several arrays is held whole.
constexpr std::size_t kMaxDocumentBytes = std::size_t{256} << 20;

} // namespace tidemark
