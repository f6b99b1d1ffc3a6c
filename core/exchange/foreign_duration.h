#pragma once

#include "exchange/draft.h"

namespace tidemark::importing {

/// Reads a duration as Go and Rust's humantime write it: `1.5s`, `10ns`, `2h 30min`, `5 seconds`.
double foreignNanoseconds(std::string_view text, const Origin& origin);

/// Sets `path` to that duration, as a scenario writes it.
void setDuration(Draft& draft, const std::string& path, std::string_view text, const Origin& origin);

} // namespace tidemark::importing
