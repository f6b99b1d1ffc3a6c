#pragma once

#include "syntax/script_error.h"

#include <vector>

namespace tidemark::syntax {

enum class Dialect : std::uint8_t {
    /// A script of Flink SQL.
    Flink,
    /// A filter, a trigger's condition or a search. A name may be a whole path such as `tags[0].id`, double quotes make
    /// a name, few words are reserved, and there are no comments.
    Condition
};

enum class TokenKind : std::uint8_t {
    Word,
    QuotedName,
    Text,
    /// Such as `x'0aff'`.
    Bytes,
    Number,
    Symbol,
    Comment,
    // What follows is always an error.
    /// A quote or a comment that is never closed.
    Unclosed,
    /// Such as `5s`.
    BadNumber,
    Stray
};

struct Token {
    TokenKind kind = TokenKind::Stray;
    Span span;
    /// As it is written, but without quotes.
    std::string text;
};

/// Cuts any text into tokens, and leaves out only the space between them.
std::vector<Token> tokenize(std::string_view text, Dialect dialect);

/// Changes ASCII letters only.
std::string upperCase(std::string_view text);

/// Whether the word, in capitals, needs quotes to be a name.
bool isReserved(std::string_view word, Dialect dialect);

} // namespace tidemark::syntax
