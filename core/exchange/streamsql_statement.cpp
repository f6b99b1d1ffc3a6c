#include "exchange/streamsql_statement.h"

#include "model/text.h"
#include "values/field_value.h"

namespace tidemark::importing {

using NodeKind = syntax::Kind;
using syntax::Token;
using syntax::TokenKind;

StreamSqlStatement::StreamSqlStatement(std::string_view text, Draft& draft)
    : m_text(text), m_tokens(syntax::tokenizeCode(text, syntax::Dialect::StreamSql)) {
    if (m_tokens.size() > kMostSqlTokens)
        refuseLongSql(lineAt(m_tokens[kMostSqlTokens].span.begin));
    const auto isEnd = [](const Token& token) { return token.is(";"); };
    const auto end = std::ranges::find_if(m_tokens, isEnd);
    if (const auto further = std::find_if_not(end, m_tokens.end(), isEnd); further != m_tokens.end())
        draft.warn(lineAt(further->span.begin), "the statements after the first do not carry over");
    try {
        m_select =
            syntax::parse(end == m_tokens.end() ? text : text.substr(0, end->span.begin), syntax::Dialect::StreamSql);
    } catch (const ScriptError& error) {
        refuse(lineAt(error.span.begin), "{}", syntax::asClause(error));
    }
    for (const syntax::Node& clause : m_select.parts) {
        if (m_select.find(clause.kind) == &clause)
            continue;
        if (clause.kind == NodeKind::GroupBy && clause[0].span.begin == clause.span.begin)
            refuse(lineOf(clause), "expected a comma before {}", quotedExcerpt(spell(clause[0].span)));
        refuse(lineOf(clause), "{} appears twice: keep one", tokensIn(clause.span).front().text);
    }
    if (const syntax::Node* from = m_select.find(NodeKind::From);
        from != nullptr && firstTableOf(*from).kind == NodeKind::Alias)
        m_prefix = firstTableOf(*from)[1].text + ".";
}

std::string StreamSqlStatement::field(const std::string& name) const {
    return name.substr(name.starts_with(m_prefix) ? m_prefix.size() : 0);
}

std::span<const Token> StreamSqlStatement::tokensIn(Span span) const {
    const auto startOf = [](const Token& token) { return token.span.begin; };
    return {std::ranges::lower_bound(m_tokens, span.begin, {}, startOf),
            std::ranges::lower_bound(m_tokens, span.end, {}, startOf)};
}

std::string StreamSqlStatement::spell(Span span) const {
    std::string text;
    std::uint32_t end = 0;
    for (const Token& token : tokensIn(span)) {
        text.append(token.span.begin > end && !text.empty() ? " " : "").append(token.span.of(m_text));
        end = token.span.end;
    }
    return text;
}

/// A keyword that replaces a symbol has spaces around it.
std::string StreamSqlStatement::inCondition(const Token& token, bool precedesNull) const {
    if (token.is("&& ||"))
        return token.is("&&") ? " AND " : " OR ";
    if (token.is("!"))
        return " NOT ";
    if (precedesNull && token.is("= == != <>"))
        return token.is("= ==") ? " IS " : " IS NOT ";
    if (token.kind == TokenKind::Text)
        return inQuotes(token.text, '\'');
    if (token.kind == TokenKind::QuotedName)
        return inQuotes(field(token.text), '"');
    return token.is("NIL") ? "NULL" : field(token.text);
}

std::string StreamSqlStatement::conditionText(const syntax::Node& expression) const {
    const std::span<const Token> tokens = tokensIn(expression.span);
    std::string text;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const std::string piece = inCondition(tokens[i], i + 1 < tokens.size() && tokens[i + 1].is("NULL NIL"));
        text += i > 0 && tokens[i - 1].span.end < tokens[i].span.begin && !text.ends_with(' ') ? " " : "";
        text += piece.substr(text.ends_with(' ') && piece.starts_with(' ') ? 1 : 0);
    }
    return std::string(trimmed(text));
}

const syntax::Node& firstTableOf(const syntax::Node& from) {
    return from[0].kind == NodeKind::Join ? firstTableOf(from[0]) : from[0];
}

} // namespace tidemark::importing
