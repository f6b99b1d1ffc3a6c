#include "syntax/script_error.h"

#include <algorithm>

namespace tidemark {
namespace {

/// How much of a long line is shown on each side of the place.
constexpr std::size_t kContextBytes = 70;

bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}

std::size_t charactersIn(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, startsCharacter));
}

std::string_view lineBefore(std::string_view text, std::uint32_t offset) {
    text = text.substr(0, offset);
    return text.substr(text.rfind('\n') + 1);
}

std::string_view shortlyBefore(std::string_view text, std::uint32_t offset) {
    std::string_view line = lineBefore(text, offset);
    while (!line.empty() && (line.size() > kContextBytes || !startsCharacter(line.front())))
        line.remove_prefix(1);
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
}

std::string_view shortlyAfter(std::string_view text, std::uint32_t offset) {
    text.remove_prefix(offset);
    std::size_t end = std::min({text.find_first_of("\r\n"), text.size(), kContextBytes});
    while (end < text.size() && !startsCharacter(text[end]))
        ++end;
    return text.substr(0, end);
}

std::string printable(std::string line) {
    std::ranges::replace_if(
        line, [](char byte) { return byte != '\n' && static_cast<unsigned char>(byte) < ' '; }, ' ');
    return line;
}

} // namespace

LineAndColumn locate(std::string_view text, std::uint32_t offset) {
    return {static_cast<int>(std::ranges::count(text.substr(0, offset), '\n')) + 1,
            static_cast<int>(charactersIn(lineBefore(text, offset))) + 1};
}

std::string describe(const ScriptError& error, std::string_view fileName, std::string_view text) {
    const LineAndColumn place = locate(text, error.span.begin);
    const std::string_view before = shortlyBefore(text, error.span.begin);
    const std::string_view after = shortlyAfter(text, error.span.begin);
    const std::size_t marked = charactersIn(after.substr(0, error.span.end - error.span.begin));
    std::string lines =
        fmt::format("{}:{}:{}: {}\n    {}{}\n    {}{}", fileName, place.line, place.column, error.reason, before, after,
                    std::string(charactersIn(before), ' '), std::string(std::max<std::size_t>(marked, 1), '^'));
    if (const std::optional<TextEdit>& mend = error.mend) {
        lines +=
            fmt::format("\n  Line {} could read:\n    {}{}{}", locate(text, mend->span.begin).line,
                        shortlyBefore(text, mend->span.begin), mend->replacement, shortlyAfter(text, mend->span.end));
    }
    return printable(std::move(lines));
}

} // namespace tidemark
