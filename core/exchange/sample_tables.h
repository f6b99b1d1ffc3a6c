#pragma once

#include "formats/scenario/json.h"

#include <nlohmann/json.hpp>

#include <vector>

namespace tidemark::importing {

struct SampleTable {
    std::string name;
    /// Has the columns that the query names, with values that meet its ON and WHERE conditions if any were found.
    Json row = Json::object();
};

/// The tables that a query reads, in its order. It starts at `line` of the imported file.
std::vector<SampleTable> sampleTables(std::string_view query, int line);

/// The record from which a join with these settings decodes `row`.
Json recordFor(const Json& row, const Json& join);

} // namespace tidemark::importing
