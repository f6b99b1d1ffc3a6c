#include "model/condition_tokens.h"

#include "model/text.h"

#include <algorithm>
#include <array>

namespace tidemark::condition {
namespace {

/// Longer ones come first.
constexpr std::array<std::string_view, 17> kSymbols{"==", "!=", "<>", "<=", ">=", "||", "=", "<", ">",
                                                    "+",  "-",  "*",  "/",  "%",  "(",  ")", ","};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool startsWord(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool continuesWord(char c) {
    return startsWord(c) || isDigit(c) || c == '.';
}

/// Of a leading `[12]`, or 0.
std::size_t indexLength(std::string_view rest) {
    if (!rest.starts_with('['))
        return 0;
    const std::size_t close = rest.find_first_not_of("0123456789", 1);
    return close > 1 && close < rest.size() && rest[close] == ']' ? close + 1 : 0;
}

std::size_t wordLength(std::string_view rest) {
    std::size_t length = 0;
    while (length < rest.size()) {
        const std::size_t step = continuesWord(rest[length]) ? 1 : indexLength(rest.substr(length));
        if (step == 0)
            break;
        length += step;
    }
    return length;
}

/// Takes trailing letters too, so that `5s` is one bad number.
std::size_t numberLength(std::string_view rest) {
    const auto isExponentSign = [&](std::size_t i) {
        return (rest[i] == '+' || rest[i] == '-') && (rest[i - 1] == 'e' || rest[i - 1] == 'E');
    };
    std::size_t length = 1;
    while (length < rest.size() && (continuesWord(rest[length]) || isExponentSign(length)))
        ++length;
    return length;
}

Expected<Token> quotedToken(std::string_view text, std::string_view rest) {
    const char quote = rest.front();
    std::string value;
    for (std::size_t i = 1; i < rest.size(); ++i) {
        if (rest[i] == quote) {
            ++i;
            if (i == rest.size() || rest[i] != quote)
                return Token{quote == '\'' ? TokenKind::Text : TokenKind::QuotedName, rest.substr(0, i), value};
        }
        value += rest[i];
    }
    return failureAt(text, rest, fmt::format("the quote {} is never closed", quote));
}

Expected<Token> nextToken(std::string_view text, std::string_view rest) {
    const auto token = [&](TokenKind kind, std::size_t length) {
        return Token{kind, rest.substr(0, length), lowerCase(rest.substr(0, length))};
    };
    const char first = rest.front();
    if (first == '\'' || first == '"' || first == '`')
        return quotedToken(text, rest);
    if (startsWord(first))
        return token(TokenKind::Word, wordLength(rest));
    if (isDigit(first) || first == '.') {
        Token number = token(TokenKind::Number, numberLength(rest));
        if (!parseNumber(number.source))
            return failureAt(text, rest, fmt::format("\"{}\" is not a number", number.source));
        return number;
    }
    for (const std::string_view symbol : kSymbols) {
        if (rest.starts_with(symbol))
            return token(TokenKind::Symbol, symbol.size());
    }
    const bool isLogic = first == '&' || first == '|' || first == '!';
    return failureAt(text, rest, fmt::format("unexpected \"{}\"{}", first, isLogic ? ": write AND, OR or NOT" : ""));
}

} // namespace

Expected<std::vector<Token>> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    std::string_view rest = trimmed(text);
    while (!rest.empty()) {
        auto token = nextToken(text, rest);
        if (!token)
            return tl::unexpected(token.error());
        rest = trimmed(rest.substr(token->source.size()));
        tokens.push_back(std::move(*token));
    }
    tokens.push_back({TokenKind::End, rest});
    return tokens;
}

tl::unexpected<Error> failureAt(std::string_view text, std::string_view place, std::string_view problem) {
    return failure("column {}: {}", countCharacters({text.data(), place.data()}) + 1, problem);
}

std::size_t countCharacters(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, isContinuation));
}

} // namespace tidemark::condition
