#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace tidemark {

using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string>;
/// A value per column. One that is too short ends in NULLs.
using SqlRow = std::vector<SqlValue>;

struct SqlTable {
    std::string name;
    std::vector<std::string> columns;
    std::vector<SqlRow> rows;
};

/// What the query made of one firing.
struct JoinResult : SqlTable {
    /// The tables that it reads and that had no rows.
    std::vector<std::string> missing;
    bool wasSkipped = false;
    /// Why it failed, if it did.
    std::string error;
};

/// `wanted`, or `wanted_2` and so on if that is among `taken` in any case, as SQL would see it.
std::string uniqueColumnName(const std::vector<std::string>& taken, const std::string& wanted);

} // namespace tidemark
