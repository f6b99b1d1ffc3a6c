#include "exchange/sql_tokens.h"

#include "exchange/refusal.h"
#include "model/text.h"

#include <algorithm>
#include <array>

namespace tidemark::importing {
namespace {

constexpr std::size_t kMostSqlTokens = 5000;
constexpr std::string_view kNoBreakSpace = "\u00a0";
constexpr std::array<std::string_view, 7> kPairedSymbols{"==", "!=", "<>", "<=", ">=", "||", "&&"};
constexpr std::array<std::string_view, 4> kCurlyQuotes{"‘", "’", "“", "”"};

using TokenKind = SqlToken::Kind;

bool startsWithDigit(std::string_view text) {
    return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

bool startsWithLetter(std::string_view text) {
    if (text.empty() || text.starts_with(kNoBreakSpace))
        return false;
    const char c = text[0];
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// Of the space or comment at the start, or 0.
std::size_t blankLength(std::string_view rest) {
    if (rest.starts_with("--"))
        return std::min(rest.find('\n'), rest.size());
    if (const std::size_t end = rest.starts_with("/*") ? rest.find("*/", 2) : std::string_view::npos;
        end != std::string_view::npos)
        return end + 2;
    if (rest.starts_with(kNoBreakSpace))
        return kNoBreakSpace.size();
    return !rest.empty() && std::string_view(" \t\n\f").find(rest[0]) != std::string_view::npos ? 1 : 0;
}

class SqlScanner {
public:
    SqlScanner(std::string_view text, DoubleQuotes quotes, int line) : m_rest(text), m_quotes(quotes), m_line(line) {}

    /// False at the end.
    bool next(SqlToken& token) {
        token = {.followsSpace = blankLength(m_rest) > 0};
        while (const std::size_t length = blankLength(m_rest))
            take(length);
        const std::string_view start = m_rest;
        token.line = m_line;
        if (!m_rest.empty())
            scan(token);
        token.source = start.substr(0, start.size() - m_rest.size());
        return !start.empty();
    }

private:
    std::string_view take(std::size_t length) {
        const std::string_view taken = m_rest.substr(0, length);
        m_line += static_cast<int>(std::ranges::count(taken, '\n'));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    bool seesAny(std::span<const std::string_view> starts) const {
        return std::ranges::any_of(starts, [&](std::string_view each) { return m_rest.starts_with(each); });
    }

    bool startsQuotedName(std::string_view text) const {
        return text.starts_with('`') || (text.starts_with('"') && m_quotes == DoubleQuotes::Name);
    }

    void scan(SqlToken& token) {
        if (seesAny(kCurlyQuotes))
            refuse(m_line, "{} is a curly quote: use a straight one", m_rest.substr(0, kCurlyQuotes[0].size()));
        if (m_rest.starts_with("/*"))
            refuse(m_line, "the comment is never closed");
        if (startsWithLetter(m_rest) || startsQuotedName(m_rest)) {
            name(token);
        } else if (m_rest[0] == '\'' || m_rest[0] == '"') {
            token.kind = TokenKind::Text;
            token.value = quoted();
        } else if (startsWithDigit(m_rest.substr(m_rest[0] == '.' ? 1 : 0))) {
            token.kind = TokenKind::Number;
            token.value = word(".");
            if (lowerCase(token.value).ends_with('e') && (m_rest.starts_with('-') || m_rest.starts_with('+')))
                token.value += word(m_rest.substr(0, 1));
        } else {
            token.value = take(seesAny(kPairedSymbols) ? 2 : 1);
        }
    }

    std::string_view word(std::string_view also = {}) {
        std::size_t length = 0;
        while (length < m_rest.size() &&
               (startsWithLetter(m_rest.substr(length)) || startsWithDigit(m_rest.substr(length)) ||
                also.find(m_rest[length]) != std::string_view::npos))
            ++length;
        return take(length);
    }

    std::string quoted() {
        const char quote = m_rest[0];
        std::string value;
        while (true) {
            const std::size_t close = m_rest.find(quote, 1);
            if (close == std::string_view::npos)
                refuse(m_line, "the quote {} is never closed", quote);
            value += take(close + 1).substr(1, close - 1);
            if (!m_rest.starts_with(quote))
                return value;
            value += quote;
        }
    }

    void name(SqlToken& token) {
        token.kind = TokenKind::Word;
        while (true) {
            if (startsQuotedName(m_rest)) {
                token.kind = TokenKind::QuotedName;
                token.value += quoted();
            } else {
                token.value += word();
            }
            while (subscript(token)) {
            }
            if (!m_rest.starts_with('.') || !(startsWithLetter(m_rest.substr(1)) || startsQuotedName(m_rest.substr(1))))
                return;
            token.value += take(1);
        }
    }

    /// Takes `[0]`, or `['member']`, which becomes `.member`.
    bool subscript(SqlToken& token) {
        if (m_rest.starts_with("['") || m_rest.starts_with("[\"")) {
            take(1);
            token.kind = TokenKind::QuotedName;
            token.value += '.' + quoted();
            if (take(1) != "]")
                refuse(m_line, "expected ] after the name of the member");
            return true;
        }
        const std::size_t close = m_rest.starts_with('[') ? m_rest.find_first_not_of("0123456789", 1) : 0;
        const bool isIndex = close > 1 && close < m_rest.size() && m_rest[close] == ']';
        token.value += take(isIndex ? close + 1 : 0);
        return isIndex;
    }

    std::string_view m_rest;
    DoubleQuotes m_quotes;
    int m_line;
};

/// A keyword that replaces a symbol has spaces around it.
std::string inCondition(const SqlToken& token, bool precedesNull) {
    if (token.is("&& ||"))
        return token.is("&&") ? " AND " : " OR ";
    if (token.is("!"))
        return " NOT ";
    if (precedesNull && token.is("= == != <>"))
        return token.is("= ==") ? " IS " : " IS NOT ";
    if (token.kind == TokenKind::Text || token.kind == TokenKind::QuotedName)
        return inQuotes(token.value, token.kind == TokenKind::Text ? '\'' : '"');
    return token.is("nil") ? "NULL" : token.value;
}

} // namespace

bool SqlToken::is(std::string_view spellings) const {
    return (kind == Kind::Word || kind == Kind::Symbol) &&
           fmt::format(" {} ", spellings).find(" " + lowerCase(value) + " ") != std::string::npos;
}

bool startsWithSelect(std::string_view text) {
    while (const std::size_t length = blankLength(text))
        text.remove_prefix(length);
    constexpr std::string_view kSelect = "select";
    if (lowerCase(text.substr(0, kSelect.size())) != kSelect)
        return false;
    text.remove_prefix(kSelect.size());
    return !startsWithLetter(text) && !text.starts_with(':');
}

std::vector<SqlToken> tokenizeSql(std::string_view text, DoubleQuotes quotes, int firstLine) {
    std::vector<SqlToken> tokens;
    std::vector<int> openLines;
    SqlScanner scanner(text, quotes, firstLine);
    for (SqlToken token; scanner.next(token);) {
        if (tokens.size() == kMostSqlTokens)
            refuse(token.line, "the SQL has more than {} words and signs", formatCount(kMostSqlTokens));
        if (token.is(")")) {
            if (openLines.empty())
                refuse(token.line, "this ) closes no bracket");
            openLines.pop_back();
        }
        token.depth = static_cast<int>(openLines.size());
        if (token.is("("))
            openLines.push_back(token.line);
        tokens.push_back(token);
    }
    if (!openLines.empty())
        refuse(openLines.back(), "a ( is never closed");
    return tokens;
}

std::vector<SqlTokens> splitAtCommas(SqlTokens tokens) {
    std::vector<SqlTokens> parts;
    std::size_t start = 0;
    for (std::size_t i = 0; !tokens.empty() && i <= tokens.size(); ++i) {
        if (i < tokens.size() && (tokens[i].depth != tokens[0].depth || !tokens[i].is(",")))
            continue;
        if (i == start)
            refuse(tokens[std::min(i, tokens.size() - 1)].line, "there is a comma too many");
        parts.push_back(tokens.subspan(start, i - start));
        start = i + 1;
    }
    return parts;
}

SqlTokens insideBrackets(SqlTokens tokens) {
    const SqlTokens rest = tokens.subspan(1);
    return {rest.begin(), std::ranges::find(rest, tokens[0].depth, &SqlToken::depth)};
}

std::string spell(SqlTokens tokens) {
    std::string text;
    for (const SqlToken& token : tokens)
        text.append(token.followsSpace && !text.empty() ? " " : "").append(token.source);
    return text;
}

std::string toConditionText(SqlTokens tokens) {
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string piece = inCondition(tokens[i], i + 1 < tokens.size() && tokens[i + 1].is("null nil"));
        text += tokens[i].followsSpace && !text.ends_with(' ') ? " " : "";
        text += piece.substr(text.ends_with(' ') && piece.starts_with(' ') ? 1 : 0);
    }
    return std::string(trimmed(text));
}

} // namespace tidemark::importing
