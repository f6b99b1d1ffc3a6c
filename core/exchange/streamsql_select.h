#pragma once

#include "exchange/streamsql_statement.h"

namespace tidemark::importing {

/// Sets the aggregates that the list uses, and warns of all else that a result does not show.
void readSelectList(const StreamSqlStatement& statement, const std::vector<std::string>& keys, Draft& draft);

} // namespace tidemark::importing
