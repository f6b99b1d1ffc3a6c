#include "sql/query_tokens.h"

#include "model/text.h"

#include <sqlite3.h>

#include <algorithm>

namespace tidemark {
namespace {

using Kind = QueryToken::Kind;

bool isWordCharacter(char c) {
    return c == '_' || c < 0 || std::isalnum(static_cast<unsigned char>(c)) != 0;
}

QueryToken firstToken(std::string_view text) {
    const auto through = [&](std::string_view closer, std::size_t from) {
        const std::size_t end = text.find(closer, from);
        return end == std::string_view::npos ? text : text.substr(0, end + closer.size());
    };
    if (text.starts_with("--") || text.starts_with("/*"))
        return {Kind::Comment, through(text.front() == '-' ? "\n" : "*/", 2)};
    if (text.front() == '\'')
        return {Kind::Text, through("'", 1)};
    if (text.front() == '"' || text.front() == '`' || text.front() == '[')
        return {Kind::Name, through(text.front() == '[' ? "]" : text.substr(0, 1), 1)};
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, isWordCharacter));
    if (word.empty())
        return {Kind::Symbol, text.substr(0, 1)};
    if (word.front() >= '0' && word.front() <= '9')
        return {Kind::Number, word};
    // KEY is a keyword only in statements that a query cannot be, and a common column.
    const bool isKeyword =
        sqlite3_keyword_check(word.data(), static_cast<int>(word.size())) != 0 && lowerCase(word) != "key";
    return {isKeyword ? Kind::Keyword : Kind::Name, word};
}

} // namespace

std::string QueryToken::word() const {
    const bool isQuoted = kind == Kind::Name && !isWordCharacter(text.front()) && text.size() > 1;
    return lowerCase(isQuoted ? text.substr(1, text.size() - 2) : text);
}

std::vector<QueryToken> splitQuery(std::string_view query) {
    std::vector<QueryToken> tokens;
    for (std::size_t start = 0; (start = query.find_first_not_of(" \t\r\n", start)) != std::string_view::npos;)
        start += tokens.emplace_back(firstToken(query.substr(start))).text.size();
    return tokens;
}

std::set<std::string> outerJoinColumns(std::string_view query) {
    static const std::set<std::string> kClauseEnds{"where", "group", "order", "join", "select", "limit", "union"};
    std::set<std::string> columns;
    bool hasOuterJoin = false;
    bool isInCondition = false;
    for (const QueryToken& token : splitQuery(query)) {
        const std::string word = token.word();
        if (token.kind == Kind::Keyword) {
            hasOuterJoin = hasOuterJoin || word == "right" || word == "full";
            isInCondition = word == "on" || word == "using" || (isInCondition && !kClauseEnds.contains(word));
            if (word == "natural")
                columns.insert("*");
        }
        if (isInCondition && (token.kind == Kind::Name || token.kind == Kind::Keyword))
            columns.insert(word);
    }
    return hasOuterJoin ? columns : std::set<std::string>();
}

} // namespace tidemark
