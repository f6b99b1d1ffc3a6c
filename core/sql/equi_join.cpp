#include "sql/equi_join.h"

#include "model/text.h"
#include "sql/guarded_database.h"
#include "syntax/tokens.h"

#include <algorithm>

namespace tidemark {
namespace {

bool isIdentifier(const syntax::Token& token) {
    return token.kind == syntax::TokenKind::Word ? !isQueryKeyword(token.text) : token.isName();
}

class JoinReader {
public:
    explicit JoinReader(std::string_view query) : m_tokens(syntax::tokenizeCode(query, syntax::Dialect::Sqlite)) {}

    std::optional<std::array<JoinSide, 2>> read() {
        while (m_next < m_tokens.size() && !take("FROM"))
            ++m_next;
        readTable(0);
        while (take("LEFT RIGHT FULL OUTER INNER")) {
        }
        if (!take("JOIN ,"))
            return std::nullopt;
        readTable(1);
        if (take("USING"))
            readSharedColumns();
        else if (take("ON WHERE") && !readEqualities())
            return std::nullopt;
        const bool isJoin = !m_sides[0].columns.empty() && m_aliases[0] != m_aliases[1] &&
                            lowerCase(m_sides[0].table) != lowerCase(m_sides[1].table);
        return isJoin ? std::optional(m_sides) : std::nullopt;
    }

private:
    bool isNext(std::string_view spellings) const { return m_next < m_tokens.size() && m_tokens[m_next].is(spellings); }

    bool take(std::string_view spellings) {
        const bool isThere = isNext(spellings);
        m_next += isThere ? 1 : 0;
        return isThere;
    }

    /// Without its quotes. Empty if there is none.
    std::string takeName() {
        const bool isThere = m_next < m_tokens.size() && m_tokens[m_next].kind != syntax::TokenKind::Symbol;
        return isThere ? m_tokens[m_next++].text : "";
    }

    void readTable(std::size_t side) {
        m_sides[side].table = takeName();
        const bool hasAlias = take("AS") || (m_next < m_tokens.size() && isIdentifier(m_tokens[m_next]));
        m_aliases[side] = lowerCase(hasAlias ? takeName() : m_sides[side].table);
    }

    void readSharedColumns() {
        while (take("( ,")) {
            m_sides[0].columns.push_back(takeName());
            m_sides[1].columns.push_back(m_sides[0].columns.back());
        }
    }

    /// Reads `a.x = b.y AND …`, as far as it goes. False if an OR makes the equalities optional.
    bool readEqualities() {
        take("(");
        do {
            const std::string first = lowerCase(takeName());
            const std::string firstColumn = take(".") ? takeName() : "";
            const bool isEquality = take("= ==");
            const std::string second = isEquality ? lowerCase(takeName()) : "";
            const std::string secondColumn = take(".") ? takeName() : "";
            const std::size_t side = first == m_aliases[0] ? 0 : 1;
            if (first == m_aliases[side] && second == m_aliases[1 - side] && !firstColumn.empty() &&
                !secondColumn.empty()) {
                m_sides[side].columns.push_back(firstColumn);
                m_sides[1 - side].columns.push_back(secondColumn);
            }
        } while (take("AND"));
        return !isNext("OR + -");
    }

    std::vector<syntax::Token> m_tokens;
    std::size_t m_next = 0;
    std::array<JoinSide, 2> m_sides;
    std::array<std::string, 2> m_aliases;
};

} // namespace

std::optional<std::array<JoinSide, 2>> findEquiJoin(std::string_view query) {
    return JoinReader(query).read();
}

std::set<std::string> outerJoinColumns(std::string_view query) {
    std::set<std::string> columns;
    bool hasOuterJoin = false;
    bool isInCondition = false;
    for (const syntax::Token& token : syntax::tokenize(query, syntax::Dialect::Sqlite)) {
        hasOuterJoin = hasOuterJoin || token.is("RIGHT FULL");
        isInCondition =
            token.is("ON USING") || (isInCondition && !token.is("WHERE GROUP ORDER JOIN SELECT LIMIT UNION"));
        if (token.is("NATURAL"))
            columns.insert("*");
        if (isInCondition && token.isName())
            columns.insert(lowerCase(token.text));
    }
    return hasOuterJoin ? columns : std::set<std::string>();
}

} // namespace tidemark
