#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

std::string_view trimmed(std::string_view text);

/// Changes ASCII letters only, whatever the locale.
std::string lowerCase(std::string_view text);

/// A finite decimal number that fills the whole text.
std::optional<double> parseNumber(std::string_view text);

/// With thousands separators: `9,600`.
std::string formatCount(std::int64_t count);

/// `1 event`, `9,600 events`.
std::string countOf(std::int64_t count, std::string_view noun);

} // namespace tidemark
