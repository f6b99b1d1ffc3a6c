#pragma once

#include "syntax/script_error.h"

#include <vector>

namespace tidemark::syntax {

enum class Dialect : std::uint8_t {
    /// A script of Flink SQL.
    Flink,
    /// A filter, a trigger's condition or a search. A name may be a whole path such as `tags[0].id`, double quotes make
    /// a name, few words are reserved, and there are no comments.
    Condition,
    /// One statement of StreamSQL. A name may be a whole path, in which `['id']` reads as `.id`. Double quotes make a
    /// text, and `&&`, `||`, `!` and `nil` stand for keywords.
    StreamSql,
    /// A join's query. Double quotes and square brackets make a name. The grammar knows only plain queries of it.
    Sqlite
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

    bool isName() const { return kind == TokenKind::Word || kind == TokenKind::QuotedName; }
    /// Whether it is one of these words or symbols, which are in capitals with spaces between them.
    bool is(std::string_view spellings) const;
};

/// Cuts any text into tokens, and leaves out only the space between them.
std::vector<Token> tokenize(std::string_view text, Dialect dialect);

/// The same without the comments.
std::vector<Token> tokenizeCode(std::string_view text, Dialect dialect);

/// Changes ASCII letters only.
std::string upperCase(std::string_view text);

/// Whether the word, in capitals, needs quotes to be a name.
bool isReserved(std::string_view word, Dialect dialect);

} // namespace tidemark::syntax
