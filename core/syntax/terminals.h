#pragma once

#include "syntax/grammar.hh"

namespace tidemark::syntax {

/// Hands a text's tokens to the grammar. Many words are keywords only as a part of a phrase, such as the `KEY` of
/// `PRIMARY KEY`. Such a phrase becomes one terminal, so the grammar never has to take a keyword for a name.
class Terminals {
public:
    Terminals(std::string_view text, Dialect dialect);

    /// Throws `ScriptError` at a token that is always an error.
    Grammar::symbol_type next();

    std::string_view text() const { return m_text; }
    Dialect dialect() const { return m_dialect; }
    int mostNesting() const { return m_dialect == Dialect::Condition ? kMostConditionNesting : kMostNesting; }
    /// The terminal before the last one that was handed over.
    Span previous() const { return m_previous; }

    /// Throws the error. In StreamSQL it waits, since the parser may get past it with `skipPart`.
    void fail(ScriptError error);
    /// Goes back to `begin`, and takes all up to the next comma or clause. Throws the error unless that covers it.
    Node skipPart(std::uint32_t begin);
    ScriptError lastError() const { return m_error; }

private:
    using Terminal = Grammar::token_kind_type;

    /// How many tokens from here on are the phrase; 0 if they are not.
    std::size_t match(std::string_view phrase) const;
    Grammar::symbol_type take(Terminal terminal, Kind kind, std::size_t count);
    std::optional<Grammar::symbol_type> takeStatement();
    Grammar::symbol_type takeWords();
    /// A word and all that is in the brackets after it.
    Grammar::symbol_type takeUnread(Terminal terminal);
    Grammar::symbol_type takeSymbol();
    bool follows(std::string_view choices) const;
    /// Whether the innermost open bracket is that of a function whose name starts like this.
    bool isInside(std::string_view function) const;
    /// Whether the place leaves no doubt that a reserved word or a text is meant as a name.
    bool mustBeName() const;
    bool endsPart() const;
    void checkToken(const Token& token) const;
    [[noreturn]] void refuseStray(const Token& token) const;

    std::string_view m_text;
    Dialect m_dialect;
    std::vector<Token> m_tokens;
    /// For each token, a word in capitals or a symbol; empty for any other.
    std::vector<std::string> m_spellings;
    std::size_t m_next = 0;
    /// For each open bracket, the spelling of what came before it.
    std::vector<std::string_view> m_brackets;
    bool m_hasStarted = false;
    bool m_hasCase = false;
    ScriptError m_error;
    Span m_last;
    Span m_previous;
};

} // namespace tidemark::syntax
