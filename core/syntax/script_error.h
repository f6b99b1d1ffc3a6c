#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

/// A stretch of a text, in bytes from its start. `end` is the first byte after it.
struct Span {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
    bool operator==(const Span&) const = default;
};

/// Both count from 1, and the column counts characters.
struct LineAndColumn {
    int line = 1;
    int column = 1;
};

LineAndColumn locate(std::string_view text, std::uint32_t offset);

/// A change that would mend a text. An empty span inserts.
struct TextEdit {
    Span span;
    std::string replacement;
};

/// Why a piece of SQL is refused. It is thrown while the text is parsed and planned.
struct ScriptError {
    Span span;
    /// Whole sentences: what is wrong, and what to write instead.
    std::string reason;
    std::optional<TextEdit> mend;
};

template <typename... Args>
[[noreturn]] void refuseAt(Span span, fmt::format_string<Args...> format, Args&&... args) {
    throw ScriptError{span, fmt::format(format, std::forward<Args>(args)...)};
}

/// `job.sql:3:8: the reason`, then the line with the place marked, and then the mended line if there is one.
std::string describe(const ScriptError& error, std::string_view fileName, std::string_view text);

} // namespace tidemark
