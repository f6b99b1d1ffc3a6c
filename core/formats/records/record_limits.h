#pragma once

#include <cstddef>

namespace tidemark {

constexpr std::size_t kMaxRecordBytes = std::size_t{16} << 20;
constexpr std::size_t kMaxNesting = 256;

} // namespace tidemark
