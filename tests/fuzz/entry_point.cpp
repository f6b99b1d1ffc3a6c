#include "fuzz/harness.h"

/// Minus one keeps an input out of the corpus.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) { // NOLINT(readability-identifier-naming)
    return tidemark::fuzz::run(tidemark::fuzz::TIDEMARK_FUZZ_PROGRAM(), {bytes, size}) ? 0 : -1;
}
