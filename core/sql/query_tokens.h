#pragma once

#include <set>
#include <string>
#include <vector>

namespace tidemark {

struct QueryToken {
    enum class Kind { Keyword, Name, Text, Number, Comment, Symbol };

    Kind kind;
    /// Points into the query.
    std::string_view text;

    /// In lower case, and without quotes.
    std::string word() const;
};

/// Good enough to colour a query and to choose its indexes. SQLite judges what it means.
std::vector<QueryToken> splitQuery(std::string_view query);

/// The columns, in lower case, that a RIGHT or FULL JOIN may match rows by; `*` for a NATURAL one. SQLite makes its own
/// indexes for other joins, but without one these take quadratic time.
std::set<std::string> outerJoinColumns(std::string_view query);

} // namespace tidemark
