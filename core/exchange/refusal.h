#pragma once

#include "model/text.h"

#include <fmt/format.h>

#include <stdexcept>
#include <string>

namespace tidemark::importing {

/// Ends an import, also from inside yaml-cpp's callbacks. `importConfiguration` turns it into an `Error`.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Line 0 is the file as a whole.
inline std::string atLine(int line, const std::string& message) {
    return line > 0 ? fmt::format("line {}: {}", line, message) : message;
}

template <typename... Args>
[[noreturn]] void refuse(int line, fmt::format_string<Args...> format, Args&&... args) {
    throw Refusal(atLine(line, fmt::format(format, std::forward<Args>(args)...)));
}

constexpr std::size_t kMostSqlTokens = 5000;

[[noreturn]] inline void refuseLongSql(int line) {
    refuse(line, "the SQL has more than {} words and signs", formatCount(kMostSqlTokens));
}

} // namespace tidemark::importing
