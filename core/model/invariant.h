#pragma once

#include <source_location>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tidemark {

/// Tidemark has contradicted itself. This is a fault of the program, never of its input.
class BrokenInvariant : public std::logic_error {
public:
    using std::logic_error::logic_error;
};

[[noreturn, gnu::cold]] void breakInvariant(const char* promise, const std::source_location& where);

/// Like `assert`, but it stays on in release builds: stopping is better than showing a wrong result.
inline void ensure(bool holds, const char* promise,
                   const std::source_location& where = std::source_location::current()) {
    if (!holds) [[unlikely]]
        breakInvariant(promise, where);
}

/// The error for an exception that ended some work, such as "reading".
std::string describeFault(std::string_view work, const std::exception& fault);

} // namespace tidemark
