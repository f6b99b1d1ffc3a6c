#include "exchange/sample_tables.h"

#include "exchange/refusal.h"
#include "exchange/sample_input.h"
#include "model/text.h"
#include "syntax/tokens.h"

#include <set>

namespace tidemark::importing {
namespace {

constexpr std::string_view kClauseWords = "SELECT FROM JOIN INNER LEFT RIGHT FULL CROSS NATURAL ON USING WHERE GROUP "
                                          "HAVING WINDOW ORDER LIMIT UNION INTERSECT EXCEPT";
constexpr std::string_view kOtherKeywords =
    "ALL AND AS ASC BETWEEN BY CASE COLLATE CURRENT DESC DISTINCT ELSE END ESCAPE EXISTS FALSE FILTER FIRST FOLLOWING "
    "GLOB IN IS LAST LIKE NOT NULL NULLS OFFSET OR OUTER OVER PARTITION PRECEDING RANGE RECURSIVE ROW ROWS THEN TRUE "
    "UNBOUNDED WHEN WITH";

struct SqlToken : syntax::Token {
    /// How many brackets are open around it. A bracket does not count itself.
    int depth = 0;
};

/// A name with its table, such as `a.b`, becomes one token.
std::vector<SqlToken> surveyedTokens(std::string_view query, int line) {
    std::vector<SqlToken> tokens;
    int depth = 0;
    for (const syntax::Token& token : syntax::tokenizeCode(query, syntax::Dialect::Sqlite)) {
        if (tokens.size() == kMostSqlTokens)
            refuseLongSql(line);
        if (token.isName() && tokens.size() > 1 && tokens.back().is(".") && tokens[tokens.size() - 2].isName()) {
            tokens.pop_back();
            tokens.back().text += "." + token.text;
            continue;
        }
        depth -= token.is(")") ? 1 : 0;
        tokens.push_back({token, depth});
        depth += token.is("(") ? 1 : 0;
    }
    return tokens;
}

std::string conditionOf(std::span<const SqlToken> tokens) {
    std::string text;
    for (const SqlToken& token : tokens) {
        text += token.kind == syntax::TokenKind::Text         ? inQuotes(token.text, '\'')
                : token.kind == syntax::TokenKind::QuotedName ? inQuotes(token.text, '"')
                                                              : token.text;
        text += ' ';
    }
    return text;
}

bool isIdentifier(const SqlToken& token) {
    return token.isName() && !token.is(kClauseWords) && !token.is(kOtherKeywords);
}

/// Reads enough of a query to tell its tables and their columns. SQLite judges whether it is valid.
class QuerySurvey {
public:
    QuerySurvey(std::string_view query, int line) : m_tokens(surveyedTokens(query, line)) {}

    std::vector<SampleTable> tables() {
        findTables();
        if (m_tables.empty())
            return {};
        findColumns();
        m_values = recordMeeting(conditions(), m_values);
        for (const auto& [name, value] : m_values.items()) {
            const std::size_t dot = name.find('.');
            m_tables[std::stoul(name.substr(0, dot))].row[name.substr(dot + 1)] = value;
        }
        for (SampleTable& table : m_tables) {
            if (table.row.empty())
                table.row["id"] = 1;
        }
        return m_tables;
    }

private:
    bool sees(std::size_t at, std::string_view spellings) const {
        return at < m_tokens.size() && m_tokens[at].is(spellings);
    }

    /// Whether it is the name in `name AS (` or `name(columns) AS (`.
    bool namesSubquery(std::size_t at) const {
        const std::size_t next = at + 1 + (sees(at + 1, "(") ? lengthOfBrackets(at + 1) : 0);
        return sees(next, "AS") && sees(next + 1, "(");
    }

    std::size_t lengthOfBrackets(std::size_t bracket) const {
        const std::span rest = std::span(m_tokens).subspan(bracket + 1);
        return static_cast<std::size_t>(std::ranges::find(rest, m_tokens[bracket].depth, &SqlToken::depth) -
                                        rest.begin()) +
               2;
    }

    void findTables() {
        std::set<std::string> subqueries;
        std::map<int, bool> isInFrom;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            const SqlToken& token = m_tokens[i];
            if (token.is(kClauseWords))
                isInFrom[token.depth] = token.is("FROM JOIN ON USING") && !sees(i - 1, "DISTINCT");
            if (token.is("("))
                isInFrom[token.depth + 1] = false;
            if (!isIdentifier(token))
                continue;
            const bool isSource = isInFrom[token.depth] && sees(i - 1, "FROM JOIN ,") && !sees(i + 1, "(");
            if (namesSubquery(i))
                subqueries.insert(lowerCase(token.text));
            if (isSource || namesSubquery(i))
                m_notColumns.insert(i);
            if (isSource && !subqueries.contains(lowerCase(token.text)))
                addTable(i);
        }
    }

    void addTable(std::size_t at) {
        const std::string name = lowerCase(m_tokens[at].text);
        const auto known =
            std::ranges::find(m_tables, name, [](const SampleTable& each) { return lowerCase(each.name); });
        const auto index = static_cast<std::size_t>(known - m_tables.begin());
        if (known == m_tables.end())
            m_tables.push_back({m_tokens[at].text});
        m_tableByName[name] = m_tableAt[at] = index;
        if (const std::size_t alias = at + (sees(at + 1, "AS") ? 2 : 1);
            alias < m_tokens.size() && isIdentifier(m_tokens[alias]))
            m_tableByName[lowerCase(m_tokens[alias].text)] = index;
    }

    /// Renames each column to `table number.column`. Those with a table go first, since they may place the others.
    void findColumns() {
        std::vector<std::size_t> unplaced;
        std::set<std::string> aliases;
        for (std::size_t i = 0; i < m_tokens.size(); ++i) {
            SqlToken& token = m_tokens[i];
            if (!isIdentifier(token) || sees(i + 1, "( .") || m_notColumns.contains(i))
                continue;
            const std::size_t dot = token.text.find('.');
            const auto table = m_tableByName.find(lowerCase(token.text.substr(0, dot)));
            if (i > 0 && (sees(i - 1, "AS )") || m_notColumns.contains(i - 1)))
                aliases.insert(lowerCase(token.text));
            else if (dot != std::string::npos && table != m_tableByName.end())
                place(token, table->second);
            else if (!aliases.contains(lowerCase(token.text.substr(dot + 1))))
                unplaced.push_back(i);
        }
        for (const std::size_t at : unplaced)
            placeAlone(at);
    }

    /// The tables of the SELECT that the token is in, or else the first of all.
    std::vector<std::size_t> tablesAround(std::size_t at) const {
        std::size_t start = at;
        while (start > 0 && !sees(start, "SELECT"))
            --start;
        std::vector<std::size_t> tables;
        for (std::size_t i = start + 1; i < m_tokens.size() && !sees(i, "SELECT"); ++i) {
            if (const auto table = m_tableAt.find(i); table != m_tableAt.end())
                tables.push_back(table->second);
        }
        return tables.empty() ? std::vector<std::size_t>{0} : tables;
    }

    void placeAlone(std::size_t at) {
        std::size_t bracket = at;
        while (bracket > 0 && m_tokens[bracket].depth >= m_tokens[at].depth)
            --bracket;
        const std::vector<std::size_t> tables = tablesAround(at);
        if (sees(bracket - 1, "USING")) {
            for (const std::size_t table : tables)
                m_values.emplace(nameIn(table, m_tokens[at]), 1);
        }
        const auto known = std::ranges::find_if(
            tables, [&](std::size_t table) { return m_values.contains(nameIn(table, m_tokens[at])); });
        place(m_tokens[at], known == tables.end() ? tables.front() : *known);
    }

    static std::string nameIn(std::size_t table, const SqlToken& column) {
        return fmt::format("{}.{}", table, column.text.substr(column.text.find('.') + 1));
    }

    void place(SqlToken& column, std::size_t table) {
        column.kind = syntax::TokenKind::QuotedName;
        column.text = nameIn(table, column);
        m_values.emplace(column.text, 1);
    }

    /// Each ON and WHERE that is also a condition of Tidemark's over known columns, joined by AND.
    std::string conditions() const {
        std::string all = "TRUE";
        for (auto keyword = m_tokens.begin(); keyword != m_tokens.end(); ++keyword) {
            if (!keyword->is("ON WHERE"))
                continue;
            const auto end = std::find_if(keyword + 1, m_tokens.end(), [&](const SqlToken& token) {
                return token.depth < keyword->depth || token.is(kClauseWords) || token.is(";");
            });
            const std::string text = conditionOf({keyword + 1, end});
            const Expected<Condition> condition = Condition::parse(text, Condition::Subject::Fields);
            const auto isKnown = [&](const std::string& name) { return m_values.contains(name); };
            if (condition && std::ranges::all_of(condition->variables(), isKnown))
                all += " AND (" + text + ")";
        }
        return all;
    }

    std::vector<SqlToken> m_tokens;
    std::vector<SampleTable> m_tables;
    /// Names and aliases, in lower case.
    std::map<std::string, std::size_t> m_tableByName;
    /// These two go by the number of the token.
    std::map<std::size_t, std::size_t> m_tableAt;
    std::set<std::size_t> m_notColumns;
    Json m_values = Json::object();
};

std::string csvCell(const Json& value) {
    if (!value.is_string())
        return value.is_null() ? "" : value.dump();
    return inQuotes(value.get<std::string>(), '"');
}

} // namespace

std::vector<SampleTable> sampleTables(std::string_view query, int line) {
    return QuerySurvey(query, line).tables();
}

Json recordFor(const Json& row, const Json& join) {
    if (!join.contains("value_field"))
        return row;
    std::string payload = toJsonText(row);
    if (join.contains("codec") && join["codec"]["type"] == "csv") {
        std::string header;
        std::string cells;
        for (const auto& [name, value] : row.items()) {
            cells += (header.empty() ? "" : ",") + csvCell(value);
            header += (header.empty() ? "" : ",") + csvCell(name);
        }
        payload = header + "\n" + cells;
    }
    return {{join["value_field"].get<std::string>(), payload}};
}

} // namespace tidemark::importing
