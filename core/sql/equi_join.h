#pragma once

#include <array>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tidemark {

/// One table of a join, and the columns that must equal the other's, in the same order. Names are as they are written.
struct JoinSide {
    std::string table;
    std::vector<std::string> columns;
};

/// The first two tables of a query, if it joins them by equal columns: with ON, USING, or a comma and WHERE.
std::optional<std::array<JoinSide, 2>> findEquiJoin(std::string_view query);

/// The columns, in lower case, that a RIGHT or FULL JOIN may match rows by; `*` for a NATURAL one. SQLite makes its own
/// indexes for other joins, but without one these take quadratic time.
std::set<std::string> outerJoinColumns(std::string_view query);

} // namespace tidemark
