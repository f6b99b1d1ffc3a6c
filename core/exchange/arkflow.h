#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

/// Reads a whole configuration, one stream, or a buffer alone.
void readArkFlow(const std::string& text, const std::filesystem::path& folder, Draft& draft);

} // namespace tidemark::importing
