#pragma once

#include "exchange/draft.h"
#include "syntax/tree.h"

namespace tidemark::importing {

/// The first statement of a text, parsed, and the ways to turn its parts back into text.
class StreamSqlStatement {
public:
    /// Refuses a statement that does not parse or has a clause twice, and warns of further statements.
    StreamSqlStatement(std::string_view text, Draft& draft);

    const syntax::Node& select() const { return m_select; }
    std::span<const syntax::Token> tokensIn(Span span) const;
    int lineAt(std::uint32_t offset) const { return locate(m_text, offset).line; }
    int lineOf(const syntax::Node& node) const { return lineAt(node.span.begin); }

    /// The field that a name stands for, which is without the alias of the stream.
    std::string field(const std::string& name) const;
    /// As it is written, but on one line and without comments.
    std::string spell(Span span) const;
    /// The same expression, written as Tidemark's conditions are.
    std::string conditionText(const syntax::Node& expression) const;

private:
    std::string inCondition(const syntax::Token& token, bool precedesNull) const;

    std::string_view m_text;
    std::vector<syntax::Token> m_tokens;
    syntax::Node m_select;
    /// The alias of the stream and a dot, if it has one.
    std::string m_prefix;
};

/// The table that the joins of a FROM start with.
const syntax::Node& firstTableOf(const syntax::Node& from);

} // namespace tidemark::importing
