#pragma once

#include "audit/lineup.h"

namespace tidemark {

/// What an audit did not compare.
struct Unchecked {
    /// The columns that were compared with nothing, in the output's order.
    std::vector<std::string> columns;
    /// Those of them whose numbers could be an aggregate.
    std::vector<std::string> amounts;
    /// The aggregates of the scenario that have no column.
    std::vector<std::string> aggregates;
};

Unchecked findUnchecked(const RunCopy& run, const Lineup& lineup, const ColumnMapping& mapping);

} // namespace tidemark
