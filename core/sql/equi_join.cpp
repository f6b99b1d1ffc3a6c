#include "sql/equi_join.h"

#include "model/text.h"
#include "sql/query_tokens.h"

#include <algorithm>

namespace tidemark {
namespace {

class JoinReader {
public:
    explicit JoinReader(std::string_view query) : m_tokens(splitQuery(query)) {
        std::erase_if(m_tokens, [](const QueryToken& token) { return token.kind == QueryToken::Kind::Comment; });
    }

    std::optional<std::array<JoinSide, 2>> read() {
        while (m_next < m_tokens.size() && !take("from"))
            ++m_next;
        readTable(0);
        while (take("left") || take("right") || take("full") || take("outer") || take("inner")) {
        }
        if (!take("join") && !take(","))
            return std::nullopt;
        readTable(1);
        if (take("using"))
            readSharedColumns();
        else if ((take("on") || take("where")) && !readEqualities())
            return std::nullopt;
        const bool isJoin = !m_sides[0].columns.empty() && m_aliases[0] != m_aliases[1] &&
                            lowerCase(m_sides[0].table) != lowerCase(m_sides[1].table);
        return isJoin ? std::optional(m_sides) : std::nullopt;
    }

private:
    bool isNext(std::string_view word) const {
        return m_next < m_tokens.size() && lowerCase(m_tokens[m_next].text) == word;
    }

    bool take(std::string_view word) {
        const bool isThere = isNext(word);
        m_next += isThere ? 1 : 0;
        return isThere;
    }

    /// Without its quotes. Empty if there is none.
    std::string takeName() {
        if (m_next == m_tokens.size() || m_tokens[m_next].kind == QueryToken::Kind::Symbol)
            return "";
        const std::string_view text = m_tokens[m_next++].text;
        const bool isQuoted = text.size() > 1 && std::string_view("\"`[").find(text.front()) != std::string_view::npos;
        return std::string(isQuoted ? text.substr(1, text.size() - 2) : text);
    }

    void readTable(std::size_t side) {
        m_sides[side].table = takeName();
        const bool hasAlias =
            take("as") || (m_next < m_tokens.size() && m_tokens[m_next].kind == QueryToken::Kind::Name);
        m_aliases[side] = lowerCase(hasAlias ? takeName() : m_sides[side].table);
    }

    void readSharedColumns() {
        while (take("(") || take(",")) {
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
            const bool isEquality = take("==") || take("=");
            take("=");
            const std::string second = isEquality ? lowerCase(takeName()) : "";
            const std::string secondColumn = take(".") ? takeName() : "";
            const std::size_t side = first == m_aliases[0] ? 0 : 1;
            if (first == m_aliases[side] && second == m_aliases[1 - side] && !firstColumn.empty() &&
                !secondColumn.empty()) {
                m_sides[side].columns.push_back(firstColumn);
                m_sides[1 - side].columns.push_back(secondColumn);
            }
        } while (take("and"));
        return !isNext("or") && !isNext("+") && !isNext("-");
    }

    std::vector<QueryToken> m_tokens;
    std::size_t m_next = 0;
    std::array<JoinSide, 2> m_sides;
    std::array<std::string, 2> m_aliases;
};

} // namespace

std::optional<std::array<JoinSide, 2>> findEquiJoin(std::string_view query) {
    return JoinReader(query).read();
}

} // namespace tidemark
