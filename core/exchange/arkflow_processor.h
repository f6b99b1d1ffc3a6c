#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

/// Sets the keys, filter and aggregates from the query of an `sql` processor, if it is in the form that export writes.
/// Any other query may mean something else, and gives false.
bool readExportedQuery(const std::string& query, int line, Draft& draft);

} // namespace tidemark::importing
