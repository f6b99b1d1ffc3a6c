#pragma once

namespace tidemark {

/// Starts to load memory that will soon be read. The address need not be valid.
inline void fetchEarly(const void* address) {
    __builtin_prefetch(address);
    // GCC drops the calls of a function that does nothing but prefetch.
    asm volatile("");
}

} // namespace tidemark
