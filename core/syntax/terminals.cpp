#include "syntax/terminals.h"

#include "syntax/node_building.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace tidemark::syntax {
namespace {

using T = Grammar::token;

struct Phrase {
    /// Each word may have choices with `|` between them, and may be left out if it ends with `?`.
    std::string_view words;
    Grammar::token_kind_type terminal;
    /// It counts only in the brackets of a function whose name starts like this.
    std::string_view function;
};

// Of each list, the first that matches counts.

constexpr auto kQueryPhrases = std::to_array<Phrase>({
    {"GROUP BY", T::T_GROUP_BY},
    {"ORDER BY", T::T_ORDER_BY},
    {"NULLS FIRST|LAST", T::T_NULLS},
    {"CROSS JOIN", T::T_CROSS_JOIN},
    {"INNER|LEFT|RIGHT|FULL? OUTER? JOIN", T::T_JOIN},
});

constexpr auto kStreamSqlPhrases = std::to_array<Phrase>({
    {"TUMBLINGWINDOW|SLIDINGWINDOW|COUNTINGWINDOW|SESSIONWINDOW", T::T_STREAM_WINDOW},
    {"GLOBAL WINDOW", T::T_GLOBAL_WINDOW},
    {"TRIGGER WHEN", T::T_TRIGGER_WHEN},
});

constexpr auto kFlinkPhrases = std::to_array<Phrase>({
    {"EMPTY|NULL|ERROR|TRUE|FALSE|UNKNOWN|ABSENT? ARRAY|OBJECT? ON EMPTY|ERROR|NULL", T::T_JSON_CLAUSE, "JSON_"},
    {"WITH|WITHOUT CONDITIONAL|UNCONDITIONAL? ARRAY? WRAPPER", T::T_JSON_CLAUSE, "JSON_"},
    {"IGNORE|RESPECT NULLS", T::T_JSON_CLAUSE, "ARRAY_AGG"},
    {"DEFAULT", T::T_JSON_DEFAULT, "JSON_"},
    {"RETURNING", T::T_RETURNING, "JSON_"},
    {"VALUE|:", T::T_COMMA, "JSON_OBJECT"},
    {"PLACING", T::T_COMMA, "OVERLAY"},
    {"BOTH|LEADING|TRAILING", T::T_TRIM_SIDE, "TRIM"},
    {"CREATE TEMPORARY? TABLE", T::T_CREATE_TABLE},
    {"CREATE TEMPORARY? VIEW", T::T_CREATE_VIEW},
    {"INSERT|UPSERT INTO|OVERWRITE", T::T_INSERT_INTO},
    {"IF NOT EXISTS", T::T_IF_NOT_EXISTS},
    {"PRIMARY KEY", T::T_PRIMARY_KEY},
    {"NOT ENFORCED", T::T_NOT_ENFORCED},
    {"WATERMARK FOR", T::T_WATERMARK_FOR},
    {"PARTITIONED BY", T::T_PARTITIONED_BY},
    {"DISTRIBUTED BY? HASH|RANGE?", T::T_DISTRIBUTED},
    {"WITH LOCAL TIME ZONE", T::T_ZONE},
    {"WITHOUT TIME ZONE", T::T_ZONE},
    {"DOUBLE PRECISION", T::T_RESERVED},
    {"CHARACTER|CHAR|BINARY VARYING", T::T_RESERVED},
    {"GROUPING SETS", T::T_RESERVED},
    {"( )", T::T_EMPTY_SET, "SETS"},
    {"PARTITION BY", T::T_PARTITION_BY},
    {"FOR SYSTEM_TIME AS OF", T::T_AS_OF},
    {"WITH ORDINALITY", T::T_ORDINALITY},
    {"ROWS|RANGE", T::T_FRAME_UNIT},
    {"CURRENT ROW", T::T_CURRENT_ROW},
    {"IS NOT? JSON VALUE|OBJECT|ARRAY|SCALAR?", T::T_IS_JSON},
    {"BETWEEN SYMMETRIC|ASYMMETRIC?", T::T_BETWEEN},
    {"SIMILAR TO", T::T_LIKE},
    {"UNION|EXCEPT", T::T_UNION},
    {"FETCH FIRST|NEXT", T::T_FETCH},
});

constexpr auto kSymbols = std::to_array<Phrase>({
    {"=", T::T_EQUALITY},     {"<>", T::T_EQUALITY},    {"^", T::T_PRODUCT},   {"<=", T::T_EQUALITY},
    {">=", T::T_EQUALITY},    {"<", T::T_LESS},         {">", T::T_GREATER},   {"+", T::T_PLUS},
    {"-", T::T_MINUS},        {"*", T::T_STAR},         {"/", T::T_PRODUCT},   {"%", T::T_PRODUCT},
    {"||", T::T_PRODUCT},     {"(", T::T_OPEN},         {")", T::T_CLOSE},     {"[", T::T_OPEN_SQUARE},
    {"]", T::T_CLOSE_SQUARE}, {",", T::T_COMMA},        {".", T::T_DOT},       {";", T::T_SEMICOLON},
    {"=>", T::T_ARROW},       {"/*+", T::T_HINT_START}, {"*/", T::T_HINT_END},
});

struct Synonym {
    Dialect dialect;
    std::string_view spelling;
    std::string_view meaning;
};

constexpr auto kSynonyms = std::to_array<Synonym>({
    {Dialect::StreamSql, "&&", "AND"},
    {Dialect::StreamSql, "||", "OR"},
    {Dialect::StreamSql, "!", "NOT"},
    {Dialect::StreamSql, "NIL", "NULL"},
});

/// What Flink takes and the grammar has no rule for.
constexpr std::array<std::string_view, 4> kRefusedPhrases{
    "MATCH_RECOGNIZE|TABLESAMPLE|PIVOT|UNPIVOT", "=|<>|<|<=|>|>= ALL|SOME|ANY", "IGNORE|RESPECT NULLS", "WITHIN GROUP"};

/// The words that only group statements, and change nothing.
constexpr std::array<std::string_view, 3> kGroupings{"EXECUTE|BEGIN? STATEMENT SET BEGIN?", "END", "EXECUTE"};

/// The starts of the statements that the grammar has no rule for.
constexpr std::array<std::string_view, 3> kOtherStatements{
    "CREATE OR? REPLACE|ALTER? TEMPORARY? SYSTEM? CATALOG|DATABASE|FUNCTION|MODEL|MATERIALIZED", "CREATE OR REPLACE",
    "USE|DROP|ALTER|SHOW|DESCRIBE|DESC|EXPLAIN|ADD|REMOVE|LOAD|UNLOAD|RESET|SET|ANALYZE|CALL|UPDATE|DELETE|TRUNCATE|"
    "STOP|COMPILE|REPLACE|HELP|QUIT|EXIT|CLEAR"};

/// A reserved word has a terminal of its own if the grammar has one of that name.
Grammar::token_kind_type terminalOfReserved(std::string_view word) {
    for (int terminal = T::T_ALL; terminal <= T::T_WITH; ++terminal) {
        const auto token = static_cast<Grammar::token_kind_type>(terminal);
        if (word == Grammar::symbol_name(Grammar::by_kind(token).kind()))
            return token;
    }
    return word == "INTO" ? T::T_INTO : T::T_RESERVED;
}

bool isAmong(std::string_view spelling, std::string_view choices) {
    for (std::size_t start = 0, end = 0; start < choices.size(); start = end + 1) {
        end = std::min(choices.find('|', start), choices.size());
        if (choices.substr(start, end - start) == spelling)
            return true;
    }
    return false;
}

std::array<std::span<const Phrase>, 2> phrasesOf(Dialect dialect) {
    if (dialect == Dialect::Flink)
        return {kFlinkPhrases, kQueryPhrases};
    if (dialect == Dialect::StreamSql)
        return {kStreamSqlPhrases, kQueryPhrases};
    return {dialect == Dialect::Sqlite ? kQueryPhrases : std::span<const Phrase>()};
}

std::string spellingOf(const Token& token, Dialect dialect) {
    if (token.kind != TokenKind::Word && token.kind != TokenKind::Symbol)
        return "";
    std::string spelling = upperCase(token.text);
    for (const Synonym& synonym : kSynonyms) {
        if (synonym.dialect == dialect && synonym.spelling == spelling)
            return std::string(synonym.meaning);
    }
    return dialect == Dialect::Flink ? spelling : spelling == "!=" ? "<>" : spelling == "==" ? "=" : spelling;
}

} // namespace

Terminals::Terminals(std::string_view text, Dialect dialect)
    : m_text(text), m_dialect(dialect), m_tokens(tokenizeCode(text, dialect)) {
    for (const Token& token : m_tokens)
        m_spellings.push_back(spellingOf(token, dialect));
}

Grammar::symbol_type Terminals::next() {
    if (!std::exchange(m_hasStarted, true)) {
        return {m_dialect == Dialect::Condition   ? T::T_CONDITION
                : m_dialect == Dialect::StreamSql ? T::T_STREAM_SQL
                                                  : T::T_SCRIPT,
                Node(), Span()};
    }
    m_previous = m_last;
    if (m_dialect == Dialect::Flink && (m_next == 0 || follows(";"))) {
        if (std::optional<Grammar::symbol_type> statement = takeStatement())
            return std::move(*statement);
    }
    if (m_dialect == Dialect::Flink && isInside("JSON_OBJECT") && follows("(|,") && match("KEY VALUE|:|,|)") == 0)
        m_next += match("KEY");
    if (m_next == m_tokens.size())
        return Grammar::make_END_OF_TEXT({m_last.end, m_last.end});
    checkToken(m_tokens[m_next]);
    m_hasCase = m_hasCase || match("CASE") > 0;
    if (mustBeName())
        return take(T::T_NAME, Kind::Name, 1);
    switch (m_tokens[m_next].kind) {
    case TokenKind::QuotedName:
        return take(T::T_NAME, Kind::Name, 1);
    case TokenKind::Text:
    case TokenKind::BadNumber: // StreamSQL's options may have a duration without quotes.
        return take(T::T_TEXT, Kind::Text, 1);
    case TokenKind::Stray:
        return Grammar::make_YYUNDEF(m_tokens[m_next].span);
    case TokenKind::Bytes:
        return take(T::T_BYTES, Kind::Bytes, 1);
    case TokenKind::Number:
        return take(T::T_NUMBER, Kind::Number, 1);
    default:
        return takeWords();
    }
}

void Terminals::fail(ScriptError error) {
    // A second error at one place shows that skipping did not help.
    if (m_dialect != Dialect::StreamSql || error.span == m_error.span)
        throw std::move(error);
    m_error = std::move(error);
}

Node Terminals::skipPart(std::uint32_t begin) {
    const auto first = std::ranges::lower_bound(m_tokens, begin, {}, [](const Token& each) { return each.span.begin; });
    m_next = static_cast<std::size_t>(first - m_tokens.begin());
    m_brackets.clear();
    m_last = {begin, begin};
    int depth = 0;
    for (; m_next < m_tokens.size() && (depth > 0 || !endsPart()); ++m_next) {
        checkToken(m_tokens[m_next]);
        depth += match("(|[") > 0 ? 1 : match(")|]") > 0 ? -1 : 0;
        if (depth < 0)
            throw lastError();
        m_last.end = m_tokens[m_next].span.end;
    }
    const std::size_t end = m_next < m_tokens.size() ? m_tokens[m_next].span.begin : m_text.size();
    if (depth > 0 || m_last.end == begin || m_error.span.begin > end)
        throw lastError();
    return {Kind::Other, m_last};
}

bool Terminals::endsPart() const {
    return match(",|SELECT|FROM|WHERE|HAVING|LIMIT|WITH") > 0 || match("GROUP|ORDER BY") > 0 ||
           std::ranges::any_of(kStreamSqlPhrases, [this](const Phrase& phrase) { return match(phrase.words) > 0; });
}

bool Terminals::follows(std::string_view choices) const {
    return m_next > 0 && isAmong(m_spellings[m_next - 1], choices);
}

bool Terminals::isInside(std::string_view function) const {
    return (m_brackets.empty() ? "" : m_brackets.back()).starts_with(function);
}

bool Terminals::mustBeName() const {
    const TokenKind kind = m_tokens[m_next].kind;
    const bool isAlone = follows("(") && m_next + 1 < m_tokens.size() && m_spellings[m_next + 1] == ")";
    // An aggregate's field needs no quotes, as in `sum(in)`.
    if (m_dialect != Dialect::Flink && kind == TokenKind::Word && isAlone && match("NULL|TRUE|FALSE") == 0)
        return true;
    if (m_dialect != Dialect::StreamSql)
        return false;
    return kind == TokenKind::Text ? follows("AS|)")
                                   : kind == TokenKind::Word && (follows("AS") || (match("END") > 0 && !m_hasCase));
}

std::size_t Terminals::match(std::string_view phrase) const {
    std::size_t at = m_next;
    while (!phrase.empty()) {
        std::string_view word = phrase.substr(0, phrase.find(' '));
        phrase.remove_prefix(std::min(phrase.size(), word.size() + 1));
        const bool isOptional = word.ends_with('?');
        word.remove_suffix(isOptional ? 1 : 0);
        if (at < m_tokens.size() && isAmong(m_spellings[at], word))
            ++at;
        else if (!isOptional)
            return 0;
    }
    return at - m_next;
}

Grammar::symbol_type Terminals::take(Terminal terminal, Kind kind, std::size_t count) {
    m_last = {m_tokens[m_next].span.begin, m_tokens[m_next + count - 1].span.end};
    Node node{kind, m_last, kind == Kind::Word ? m_spellings[m_next] : m_tokens[m_next].text};
    for (std::size_t index = 1; index < count; ++index)
        node.text += " " + m_spellings[m_next + index];
    m_next += count;
    return {terminal, std::move(node), m_last};
}

std::optional<Grammar::symbol_type> Terminals::takeStatement() {
    for (const std::string_view grouping : kGroupings)
        m_next += match(grouping);
    if (std::ranges::none_of(kOtherStatements, [this](std::string_view start) { return match(start) > 0; }))
        return std::nullopt;
    Node statement{Kind::Other, m_tokens[m_next].span, m_spellings[m_next]};
    for (; m_next < m_tokens.size() && m_spellings[m_next] != ";"; ++m_next) {
        const Token& token = m_tokens[m_next];
        if (token.kind == TokenKind::Unclosed)
            checkToken(token);
        statement.span.end = token.span.end;
        statement.parts.push_back({token.kind == TokenKind::Text ? Kind::Text : Kind::Name, token.span, token.text});
    }
    m_last = statement.span;
    return Grammar::symbol_type(T::T_OTHER_STATEMENT, std::move(statement), m_last);
}

Grammar::symbol_type Terminals::takeWords() {
    for (const std::span<const Phrase> phrases : phrasesOf(m_dialect)) {
        for (const Phrase& phrase : phrases) {
            if (const std::size_t count = isInside(phrase.function) ? match(phrase.words) : 0; count > 0)
                return take(phrase.terminal, Kind::Word, count);
        }
    }
    if (m_dialect == Dialect::StreamSql && match("OVER|MATCH_RECOGNIZE (") > 0)
        return takeUnread(match("OVER") > 0 ? T::T_UNREAD_OVER : T::T_UNREAD_CLAUSE);
    if (const std::string& word = m_spellings[m_next]; isReserved(word, m_dialect))
        return take(terminalOfReserved(word), Kind::Word, 1);
    return m_tokens[m_next].kind == TokenKind::Word ? take(T::T_NAME, Kind::Name, 1) : takeSymbol();
}

Grammar::symbol_type Terminals::takeUnread(Terminal terminal) {
    int depth = 0;
    for (std::size_t at = m_next + 1; at < m_tokens.size(); ++at) {
        depth += m_spellings[at] == "(" ? 1 : m_spellings[at] == ")" ? -1 : 0;
        if (depth == 0)
            return take(terminal, Kind::Other, at + 1 - m_next);
    }
    refuseAt(m_tokens[m_next + 1].span, "This bracket is never closed.");
}

Grammar::symbol_type Terminals::takeSymbol() {
    const std::string& spelling = m_spellings[m_next];
    if (spelling == "(")
        m_brackets.emplace_back(m_next > 0 ? std::string_view(m_spellings[m_next - 1]) : "");
    else if (spelling == ")" && !m_brackets.empty())
        m_brackets.pop_back();
    if (std::ssize(m_brackets) > mostNesting())
        throw NestedTooDeep{m_tokens[m_next].span};

    const auto* symbol = std::ranges::find(kSymbols, spelling, &Phrase::words);
    const Span span = m_tokens[m_next].span;
    if (spelling == "!=")
        throw ScriptError{span, "Flink writes this comparison as <>.", TextEdit{span, "<>"}};
    if (spelling == "==")
        throw ScriptError{span, "SQL compares with a single equals sign.", TextEdit{span, "="}};
    if (symbol == kSymbols.end())
        refuseAt(span, "\"{}\" cannot come here.", spelling);
    Terminal terminal = symbol->terminal;
    // In a condition, all comparisons bind alike, and texts are joined before anything else.
    if (m_dialect == Dialect::Condition && (terminal == T::T_EQUALITY || isAmong(spelling, "<|>")))
        terminal = T::T_COMPARISON;
    if (m_dialect == Dialect::Condition && spelling == "||")
        terminal = T::T_TIGHT_CONCAT;
    return take(terminal, Kind::Word, 1);
}

void Terminals::checkToken(const Token& token) const {
    const Span first{token.span.begin, token.span.begin + 1};
    if (token.kind == TokenKind::Unclosed && token.text.starts_with('/'))
        refuseAt(first, "This comment is never closed.");
    if (token.kind == TokenKind::Unclosed)
        refuseAt(first, "The quote {} is never closed.", token.text.front());
    if (token.kind == TokenKind::BadNumber && m_dialect == Dialect::Condition)
        refuseAt(token.span, "\"{}\" is not a number.", token.text);
    if (token.kind == TokenKind::Stray && isAmong(token.text, "‘|’|“|”"))
        refuseAt(token.span, "{} is a curly quote. Write a straight one.", token.text);
    if (token.kind == TokenKind::Stray && m_dialect != Dialect::StreamSql)
        refuseStray(token);
    if (m_dialect != Dialect::Flink)
        return;
    if (token.kind == TokenKind::QuotedName && first.of(m_text) == "\"") {
        throw ScriptError{
            token.span, "Flink has no double quotes. Put a text in single quotes, and a name in backticks.",
            token.text.find('\'') == std::string::npos ? std::optional(TextEdit{token.span, "'" + token.text + "'"})
                                                       : std::nullopt};
    }
    for (const std::string_view phrase : kRefusedPhrases) {
        if (const std::size_t count = match(phrase);
            count > 0 && !(isInside("ARRAY_AGG") && phrase.ends_with("NULLS"))) {
            const Span span{token.span.begin, m_tokens[m_next + count - 1].span.end};
            refuseAt(span, "Tidemark cannot run {}.", upperCase(span.of(m_text)));
        }
    }
}

void Terminals::refuseStray(const Token& token) const {
    const std::string& sign = token.text;
    if (sign == "&" && m_dialect == Dialect::Flink && follows("U"))
        refuseAt(token.span, "Tidemark cannot read a text that starts with U&. Write its characters as they are.");
    if (sign == "&" || sign == "|" || sign == "!")
        refuseAt(token.span, "\"{}\" means nothing in SQL. Write AND, OR or NOT.", sign);
    if (sign == "{")
        refuseAt(token.span, "This looks like a placeholder of a template. Write its value here.");
    if (sign == "\u00a0")
        throw ScriptError{token.span, "This is a no-break space. Write a plain one.", TextEdit{token.span, " "}};
    const bool isPrintable = sign.size() > 1 || (sign[0] > ' ' && sign[0] <= '~');
    refuseAt(token.span, "{} means nothing here.", isPrintable ? "\"" + sign + "\"" : "This character");
}

} // namespace tidemark::syntax
