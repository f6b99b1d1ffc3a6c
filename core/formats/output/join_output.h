#pragma once

#include "model/join_result.h"

namespace tidemark {

/// A JSON array with an object per row.
std::string rowsAsJson(const SqlTable& table);

/// Such as `3 rows`, `skipped: no rows of orders` or `error: …`.
std::string describeJoin(const JoinResult& result);

/// For people; `NULL` if it is none.
std::string sqlValueText(const SqlValue& value);

} // namespace tidemark
