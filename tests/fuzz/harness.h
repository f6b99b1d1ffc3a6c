#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace tidemark::fuzz {

/// Hands out the parts of one input, which are text where possible so that seeds can be read and typed.
class Input {
public:
    explicit Input(std::string_view bytes) : m_rest(bytes) {}

    /// One byte as a number below `count`; a digit stands for itself.
    std::size_t choice(std::size_t count);
    bool flag() { return choice(2) == 1; }
    /// Up to the next line feed, which is skipped.
    std::string_view line();
    std::string_view rest() const { return m_rest; }
    /// The rest, cut at each `\n~\n`.
    std::vector<std::string_view> parts() const;

private:
    std::string_view m_rest;
};

struct Parser {
    /// The first byte of its inputs.
    char letter;
    void (*check)(Input input);
};

std::span<const Parser> records();
std::span<const Parser> texts();
std::span<const Parser> documents();
std::span<const Parser> imports();
std::span<const Parser> scripts();

/// Gives the bytes after the first to the parser that the first one names. False if it names none.
bool run(std::span<const Parser> parsers, std::string_view bytes);

/// Throws unless the property holds.
void require(bool holds, const char* property);

} // namespace tidemark::fuzz
