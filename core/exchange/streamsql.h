#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

/// Reads the first statement of a text that starts with SELECT.
void readStreamSql(std::string_view text, Draft& draft);

} // namespace tidemark::importing
