#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

bool startsWithSelect(std::string_view text);

/// Reads the first statement of a text that starts with SELECT.
void readStreamSql(std::string_view text, Draft& draft);

/// How the real library differs, as import and export both warn of it.
constexpr std::string_view kStreamSqlSliding =
    "differs in StreamSQL, which has no window that starts before the slide of the first event";
constexpr std::string_view kStreamSqlSessions =
    "differs in StreamSQL, which may join or withhold sessions that Tidemark keeps apart";

} // namespace tidemark::importing
