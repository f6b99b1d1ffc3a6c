#include "exchange/export/quoting.h"

#include "formats/scenario/json.h"
#include "model/condition_values.h"
#include "model/text.h"
#include "syntax/tokens.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace tidemark::exporting {
namespace {

constexpr std::array<std::pair<std::string_view, unsigned>, 4> kUnsafeCharacters{
    {{"\u2028", 0x2028}, {"\u2029", 0x2029}, {"\ufffe", 0xfffe}, {"\uffff", 0xffff}}};

/// The length and code of the character at the start, if it must not stand in a line. Otherwise the length is 0.
std::pair<std::size_t, unsigned> unsafeCharacterAt(std::string_view text) {
    const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0xffU; };
    if (byte(0) < 0x20 || byte(0) == 0x7f)
        return {1, byte(0)};
    if (byte(0) == 0xc2 && byte(1) < 0xa0)
        return {2, byte(1)};
    for (const auto& [character, code] : kUnsafeCharacters) {
        if (text.starts_with(character))
            return {character.size(), code};
    }
    return {0, 0};
}

std::string withEscapes(std::string_view text, std::string_view prefix) {
    std::string result;
    while (!text.empty()) {
        const auto [length, code] = unsafeCharacterAt(text);
        result += length > 0 ? fmt::format("{}{:04x}", prefix, code) : std::string(1, text.front());
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

std::string asciiJson(std::string_view text) {
    return Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::vector<std::string_view> splitAt(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        parts.push_back(text.substr(0, text.find(separator)));
        text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
    }
    return parts;
}

} // namespace

std::vector<std::string_view> wordsOf(std::string_view text) {
    return splitAt(text, ' ');
}

bool isAmong(std::string_view word, std::string_view words) {
    return std::ranges::count(wordsOf(words), word) > 0;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string onOneLine(std::string_view text) {
    return withEscapes(text, "\\u");
}

std::string javaString(std::string_view text) {
    // A constant holds 64 KiB.
    constexpr std::size_t kLongestPiece = 16'000;
    std::vector<std::string> pieces;
    do {
        std::size_t length = std::min(kLongestPiece, text.size());
        while (length < text.size() && condition::isContinuation(text[length]))
            ++length;
        pieces.push_back(asciiJson(text.substr(0, length)));
        text.remove_prefix(length);
    } while (!text.empty());
    return pieces.size() == 1 ? pieces.front() : fmt::format("String.join(\"\", {})", joined(pieces, ", "));
}

std::string javaComments(std::string_view lines) {
    std::string text;
    for (const std::string_view line : splitAt(lines, '\n')) {
        const std::string quoted = asciiJson(line);
        text += replaced(quoted.substr(1, quoted.size() - 2), "\\\"", "\"") + '\n';
    }
    return lines.ends_with('\n') ? text : text.substr(0, text.size() - 1);
}

std::string yamlString(std::string_view text) {
    return onOneLine(toJsonText(text));
}

std::string flinkSqlString(std::string_view text) {
    if (onOneLine(text) == text)
        return inQuotes(text, '\'');
    return "U&" + inQuotes(withEscapes(replaced(std::string(text), "\\", "\\005c"), "\\"), '\'');
}

bool isPlainWord(std::string_view text) {
    const auto starts = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    return !text.empty() && starts(text.front()) &&
           std::ranges::all_of(text, [&](char c) { return starts(c) || (c >= '0' && c <= '9'); });
}

std::string wholeDuration(Duration span) {
    for (const auto& [unit, name] : {std::pair(kHour, "h"), {kMinute, "m"}, {kSecond, "s"}, {kMillisecond, "ms"}}) {
        if (span % unit == kZeroDuration)
            return fmt::format("{}{}", span / unit, name);
    }
    return fmt::format("{}us", span.count());
}

std::string respell(const Condition& condition, const Speller& field, const Speller& text) {
    using syntax::TokenKind;
    const std::vector<syntax::Token> tokens = syntax::tokenize(condition.text(), syntax::Dialect::Condition);
    std::string result;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const syntax::Token& token = tokens[i];
        const bool isCalled = i + 1 < tokens.size() && tokens[i + 1].is("(");
        const bool isKeyword = syntax::isReserved(syntax::upperCase(token.text), syntax::Dialect::Condition);
        // Two minus signs would start a comment.
        if (i > 0 && (tokens[i - 1].span.end != token.span.begin || (result.back() == '-' && token.is("-"))))
            result += ' ';
        if (token.kind == TokenKind::Text)
            result += text(token.text);
        else if (token.kind == TokenKind::QuotedName || (token.kind == TokenKind::Word && !isCalled && !isKeyword))
            result += field(token.text);
        else
            result += token.is("<>") ? "!=" : token.text;
    }
    return result;
}

} // namespace tidemark::exporting
