#include "syntax/node_building.h"
#include "syntax/terminals.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

namespace tidemark::syntax {
namespace {

using Symbol = Grammar::symbol_kind;

using Choices = std::span<const Grammar::symbol_kind_type>;

bool has(Choices choices, Grammar::symbol_kind_type kind) {
    return std::ranges::count(choices, kind) > 0;
}

/// Of many choices, only the likely ones.
std::vector<std::string> namesOf(Choices expected) {
    constexpr std::size_t kMostListed = 4;
    constexpr std::array kClosers{Symbol::S_CLOSE, Symbol::S_COMMA, Symbol::S_SEMICOLON,
                                  Symbol::S_THEN,  Symbol::S_END,   Symbol::S_CLOSE_SQUARE};
    const bool areFew = expected.size() <= kMostListed;
    std::vector<std::string> names;
    if (!areFew && has(expected, Symbol::S_PLUS))
        names = {"an operator"};
    else if (!areFew && has(expected, Symbol::S_OR))
        names = {"AND", "OR"};
    for (const Grammar::symbol_kind_type kind : expected) {
        const std::string name = Grammar::symbol_name(kind);
        if (areFew || has(kClosers, kind) || (kind == Symbol::S_AND && !has(expected, Symbol::S_OR)))
            names.push_back(name.size() == 1 ? fmt::format("\"{}\"", name) : name);
    }
    if (!areFew && has(expected, Symbol::S_GROUP_BY))
        names.emplace_back("a clause such as GROUP BY");
    return names;
}

/// What could have come at the place of an error, in a few words.
std::string describeExpected(Choices expected, Dialect dialect) {
    if (has(expected, Symbol::S_CREATE_TABLE))
        return "a statement";
    if (has(expected, Symbol::S_CASE))
        return "a value";
    if (has(expected, Symbol::S_ARRAY) && has(expected, Symbol::S_ROW))
        return "a type";
    if (dialect == Dialect::Condition && has(expected, Symbol::S_NULL))
        return "NULL";
    if (has(expected, Symbol::S_BETWEEN) && has(expected, Symbol::S_LIKE) && !has(expected, Symbol::S_IS))
        return "IN, BETWEEN or LIKE";
    std::vector<std::string> names = namesOf(expected);
    if (names.empty())
        return has(expected, Symbol::S_NAME) ? "a name" : "a query";
    std::string last = std::move(names.back());
    names.pop_back();
    return names.empty() ? last : fmt::format("{} or {}", fmt::join(names, ", "), last);
}

/// Words that are far more often out of place than meant as a name.
bool joinsParts(Grammar::symbol_kind_type kind) {
    constexpr std::array kKinds{Symbol::S_SELECT, Symbol::S_FROM, Symbol::S_WHERE, Symbol::S_HAVING, Symbol::S_JOIN,
                                Symbol::S_ON,     Symbol::S_AND,  Symbol::S_OR,    Symbol::S_AS,     Symbol::S_WHEN,
                                Symbol::S_THEN,   Symbol::S_ELSE, Symbol::S_UNION, Symbol::S_NOT};
    return has(kKinds, kind);
}

ScriptError syntaxError(const Grammar::context& place, const Terminals& terminals) {
    std::array<Grammar::symbol_kind_type, Grammar::YYNTOKENS> buffer{};
    const Choices expected(buffer.data(),
                           static_cast<std::size_t>(place.expected_tokens(buffer.data(), Grammar::YYNTOKENS)));
    const Span span = place.location();
    const std::string_view found = span.of(terminals.text());
    const Span previous = terminals.previous();
    const Grammar::symbol_kind_type kind = place.token();
    const bool isScript = terminals.dialect() != Dialect::Condition;
    const bool mayEnd = isScript && has(expected, Symbol::S_YYEOF);

    if (isScript && previous.of(terminals.text()) == "," &&
        (kind == Symbol::S_CLOSE || kind == Symbol::S_FROM || kind == Symbol::S_SEMICOLON))
        return {previous, "Nothing follows this comma.", TextEdit{previous, ""}};
    if (mayEnd && (kind == Symbol::S_CREATE_TABLE || kind == Symbol::S_CREATE_VIEW || kind == Symbol::S_INSERT_INTO ||
                   kind == Symbol::S_SELECT)) {
        return {span, "A new statement starts here, but the one before it lacks its semicolon.",
                TextEdit{{previous.end, previous.end}, ";"}};
    }
    const std::string wanted = describeExpected(expected, terminals.dialect());
    if (has(expected, Symbol::S_NAME) && isScript && wanted != "a type" && !joinsParts(kind) &&
        isReserved(upperCase(found), terminals.dialect()))
        return reservedWordError(span, terminals.text());
    if (kind == Symbol::S_YYEOF)
        return {span, fmt::format("The text ends where {} should come.", wanted)};
    constexpr std::size_t kLongestShown = 40;
    const std::string shown = kind == Symbol::S_TEXT ? std::string(found) : fmt::format("\"{}\"", found);
    return {span, fmt::format("Here {} should come, but the text has {}.", wanted,
                              found.size() > kLongestShown ? "something else" : shown)};
}

} // namespace

// The parameters have the names that Bison gives them.

void Grammar::report_syntax_error(const context& yyctx) const {
    terminals.fail(syntaxError(yyctx, terminals));
}

void Grammar::error(const Span& loc, const std::string& msg) {
    throw ScriptError{loc, msg};
}

ScriptError reservedWordError(Span span, std::string_view text) {
    return {span, fmt::format("{} is a reserved word. As a name, it needs backticks.", upperCase(span.of(text))),
            TextEdit{span, fmt::format("`{}`", span.of(text))}};
}

std::string asClause(const ScriptError& error) {
    std::string clause = error.reason.substr(0, error.reason.find_last_not_of('.') + 1);
    const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
    if (clause.size() > 1 && isCapital(clause[0]) && !isCapital(clause[1]))
        clause[0] = static_cast<char>(clause[0] - 'A' + 'a');
    return clause;
}

Node parse(std::string_view text, Dialect dialect) {
    if (dialect != Dialect::Condition && text.size() > kMostScriptBytes)
        refuseAt({}, "The text is longer than 1 MiB, which is the most that Tidemark takes.");
    Terminals terminals(text, dialect);
    Node tree;
    try {
        if (Grammar(terminals, tree).parse() != 0)
            throw terminals.lastError();
        if (tree.height > terminals.mostNesting())
            throw NestedTooDeep{tree.span};
    } catch (const NestedTooDeep& place) {
        refuseAt(place.span, "This is nested more than {} deep. Split it into smaller parts.", terminals.mostNesting());
    }
    return tree;
}

} // namespace tidemark::syntax
