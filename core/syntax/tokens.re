// re2c turns this file into the lexer of every dialect.
#include "syntax/tokens.h"

#include <algorithm>

namespace tidemark::syntax {
namespace {

using Cursor = const unsigned char*;

/*!re2c
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYCURSOR = cursor;
    re2c:define:YYMARKER = marker;
    re2c:define:YYLIMIT = limit;
    re2c:yyfill:enable = 0;
    re2c:eof = 0;

    digit = [0-9];
    anyLetter = [a-zA-Z_$\x80-\xff];
    // A no-break space, and the curly and wide signs that come along when a script is copied from a page.
    noBreak = "\xc2\xa0";
    fancySign = "\xe2\x80" [\x80-\xbf] | "\xef\xbc" [\x80-\x9f];
    letter = anyLetter \ [\xc2\xe2\xef] | "\xc2" [\x80-\x9f\xa1-\xbf] | "\xe2" [\x81-\xbf] |
             "\xef" [\x80-\xba\xbd-\xbf] | "\xef\xbc" [\xa0-\xbf];
    word = letter (letter | digit)*;
    number = (digit+ ("." digit*)? | "." digit+) ([eE] [+-]? digit+)?;
    text = "'" ([^'] | "''")* "'";
    backticked = "`" ([^`] | "``")* "`";
    doubleQuoted = ["] ([^"] | ["]["])* ["];
*/

/*!rules:re2c:shared
    $                                         { return std::nullopt; }
    [ \t\r\n\f\v]+                            { return std::nullopt; }
    number                                    { return TokenKind::Number; }
    text                                      { return TokenKind::Text; }
    backticked | doubleQuoted                 { return TokenKind::QuotedName; }
    "'" ([^'] | "''")* | "`" ([^`] | "``")* | ["] ([^"] | ["]["])*
                                              { return TokenKind::Unclosed; }
    "==" | "!=" | "<>" | "<=" | ">=" | "||" | [=<>+*/%(),-]
                                              { return TokenKind::Symbol; }
    *                                         { return TokenKind::Stray; }
*/

/*!rules:re2c:statement
    word                                      { return TokenKind::Word; }
    fancySign                                 { return TokenKind::Stray; }
    [.;]                                      { return TokenKind::Symbol; }
    "--" [^\n]*                               { return TokenKind::Comment; }
    "/*"                                      { return skipComment(cursor, limit); }
*/

TokenKind skipComment(Cursor& cursor, Cursor limit) {
    constexpr std::string_view kEnd = "*/";
    const Cursor end = std::search(cursor, limit, kEnd.begin(), kEnd.end());
    cursor = end == limit ? limit : end + kEnd.size();
    return end == limit ? TokenKind::Unclosed : TokenKind::Comment;
}

// These move the cursor past one token. They give no kind for space.

std::optional<TokenKind> scanFlink(Cursor& cursor, Cursor limit, bool isInHint) {
    Cursor marker = cursor;
    /*!re2c
        !use:shared;
        !use:statement;
        "\xef\xbb\xbf"                        { return std::nullopt; }
        noBreak                               { return TokenKind::Stray; }
        [xX] "'" ([0-9a-fA-F]{2})* "'"        { return TokenKind::Bytes; }
        "//" [^\n]*                           { return TokenKind::Comment; }
        "/*+" | "=>" | [:[\]]                 { return TokenKind::Symbol; }
        "*/"                                  { cursor -= isInHint ? 0 : 1; return TokenKind::Symbol; }
    */
}

std::optional<TokenKind> scanCondition(Cursor& cursor, Cursor limit) {
    Cursor marker = cursor;
    /*!re2c
        !use:shared;
        anyLetter (anyLetter | digit | "." | "[" digit+ "]")*
                                              { return TokenKind::Word; }
        (digit | ".") (anyLetter | digit | "." | [eE] [+-])*
                                              { return TokenKind::BadNumber; }
    */
}

std::optional<TokenKind> scanStreamSql(Cursor& cursor, Cursor limit) {
    Cursor marker = cursor;
    /*!re2c
        !use:shared;
        !use:statement;
        noBreak                               { return std::nullopt; }
        word ("." word | "[" digit+ "]")+     { return TokenKind::Word; }
        (word | backticked) ("." (word | backticked) | "[" (digit+ | text | doubleQuoted) "]")+
                                              { return TokenKind::QuotedName; }
        number word                           { return TokenKind::BadNumber; }
        "&&" | [!^[\]]                        { return TokenKind::Symbol; }
    */
}

std::optional<TokenKind> scanSqlite(Cursor& cursor, Cursor limit) {
    Cursor marker = cursor;
    /*!re2c
        !use:shared;
        !use:statement;
        "[" [^\]]* "]"                        { return TokenKind::QuotedName; }
    */
}

std::optional<TokenKind> scan(Cursor& cursor, Cursor limit, Dialect dialect, bool isInHint) {
    switch (dialect) {
    case Dialect::Flink:
        return scanFlink(cursor, limit, isInHint);
    case Dialect::Condition:
        return scanCondition(cursor, limit);
    case Dialect::StreamSql:
        return scanStreamSql(cursor, limit);
    case Dialect::Sqlite:
        break;
    }
    return scanSqlite(cursor, limit);
}

/// Of a text, or of each quoted part of a path.
std::string withoutQuotes(std::string_view source) {
    std::string text;
    char quote = 0;
    for (std::size_t at = 0; at < source.size(); ++at) {
        const char byte = source[at];
        const char next = at + 1 < source.size() ? source[at + 1] : '\0';
        if (quote == 0 && byte == '[' && (next == '\'' || next == '"')) {
            text += '.';
        } else if (quote == 0 && (byte == '\'' || byte == '"' || byte == '`')) {
            quote = byte;
        } else if (quote != 0 && byte == quote && next != quote) {
            at += next == ']' ? 1 : 0;
            quote = 0;
        } else {
            text += byte;
            at += quote != 0 && byte == quote ? 1 : 0;
        }
    }
    return text;
}

std::string textOf(TokenKind kind, std::string_view source) {
    if (kind == TokenKind::Bytes)
        return withoutQuotes(source.substr(1));
    if (kind == TokenKind::QuotedName && source.starts_with('['))
        return std::string(source.substr(1, source.size() - 2));
    return kind == TokenKind::Text || kind == TokenKind::QuotedName ? withoutQuotes(source) : std::string(source);
}

} // namespace

bool Token::is(std::string_view spellings) const {
    return (kind == TokenKind::Word || kind == TokenKind::Symbol) &&
           (" " + std::string(spellings) + " ").find(" " + upperCase(text) + " ") != std::string::npos;
}

std::vector<Token> tokenize(std::string_view text, Dialect dialect) {
    // The scanners read the zero at its end.
    const std::string copy(text);
    const auto start = reinterpret_cast<Cursor>(copy.c_str());
    const Cursor limit = start + copy.size();
    std::vector<Token> tokens;
    bool isInHint = false;
    for (Cursor cursor = start; cursor < limit;) {
        const auto begin = static_cast<std::uint32_t>(cursor - start);
        std::optional<TokenKind> kind = scan(cursor, limit, dialect, isInHint);
        if (!kind)
            continue;
        const Span span{begin, static_cast<std::uint32_t>(cursor - start)};
        const std::string_view source = span.of(text);
        if (dialect == Dialect::StreamSql && kind == TokenKind::QuotedName && source.starts_with('"'))
            kind = TokenKind::Text;
        tokens.push_back({*kind, span, textOf(*kind, source)});
        isInHint = source == "/*+" || (isInHint && source != "*/");
    }
    return tokens;
}

std::vector<Token> tokenizeCode(std::string_view text, Dialect dialect) {
    std::vector<Token> tokens = tokenize(text, dialect);
    std::erase_if(tokens, [](const Token& token) { return token.kind == TokenKind::Comment; });
    return tokens;
}

} // namespace tidemark::syntax
