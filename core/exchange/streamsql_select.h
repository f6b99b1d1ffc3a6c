#pragma once

#include "exchange/draft.h"
#include "exchange/sql_tokens.h"

namespace tidemark::importing {

/// Sets the aggregates that the list uses, and warns of all else that a result does not show.
void readSelectList(SqlTokens list, const std::vector<std::string>& keys, Draft& draft);

} // namespace tidemark::importing
