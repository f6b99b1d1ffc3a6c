// re2c turns this file into the lexer of every dialect.
#include "syntax/tokens.h"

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

    letter = [a-zA-Z_$\x80-\xff];
    digit = [0-9];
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

// These move the cursor past one token. They give no kind for space.

std::optional<TokenKind> scanScript(Cursor& cursor, Cursor limit, bool isInHint) {
    Cursor marker = cursor;
    /*!re2c
        commented = ([^*] | "*"+ [^*/])*;

        !use:shared;
        "\xef\xbb\xbf"                        { return std::nullopt; }
        [xX] "'" ([0-9a-fA-F]{2})* "'"        { return TokenKind::Bytes; }
        (letter \ [\xef]) (letter | digit)*   { return TokenKind::Word; }
        ("--" | "//") [^\n]*                  { return TokenKind::Comment; }
        "/*+" | "=>" | [.;:[\]]               { return TokenKind::Symbol; }
        "/*" ([^+*] | "*"+ [^*/]) commented "*"+ "/" | "/*" "*"+ "/"
                                              { return TokenKind::Comment; }
        "/*"                                  { cursor = limit; return TokenKind::Unclosed; }
        "*/"                                  { cursor -= isInHint ? 0 : 1; return TokenKind::Symbol; }
    */
}

std::optional<TokenKind> scanCondition(Cursor& cursor, Cursor limit) {
    Cursor marker = cursor;
    /*!re2c
        !use:shared;
        letter (letter | digit | "." | "[" digit+ "]")*
                                              { return TokenKind::Word; }
        (digit | ".") (letter | digit | "." | [eE] [+-])*
                                              { return TokenKind::BadNumber; }
    */
}

std::string withoutQuotes(std::string_view quoted) {
    std::string text;
    for (std::size_t at = 1; at + 1 < quoted.size(); at += quoted[at] == quoted.front() ? 2U : 1U)
        text += quoted[at];
    return text;
}

} // namespace

std::vector<Token> tokenize(std::string_view text, Dialect dialect) {
    // The scanners read the zero at its end.
    const std::string copy(text);
    const auto start = reinterpret_cast<Cursor>(copy.c_str());
    const Cursor limit = start + copy.size();
    std::vector<Token> tokens;
    bool isInHint = false;
    for (Cursor cursor = start; cursor < limit;) {
        const auto begin = static_cast<std::uint32_t>(cursor - start);
        const std::optional<TokenKind> kind =
            dialect == Dialect::Condition ? scanCondition(cursor, limit) : scanScript(cursor, limit, isInHint);
        if (!kind)
            continue;
        const Span span{begin, static_cast<std::uint32_t>(cursor - start)};
        const std::string_view source = span.of(text);
        const bool isQuoted = kind == TokenKind::Text || kind == TokenKind::QuotedName || kind == TokenKind::Bytes;
        tokens.push_back({*kind, span,
                          isQuoted ? withoutQuotes(source.substr(kind == TokenKind::Bytes ? 1 : 0))
                                   : std::string(source)});
        isInHint = source == "/*+" || (isInHint && source != "*/");
    }
    return tokens;
}

} // namespace tidemark::syntax
