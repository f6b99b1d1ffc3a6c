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

/// At most `limit` bytes, cut between characters and marked if it was cut.
std::string abridged(std::string_view text, std::size_t limit);

/// With its first letter in upper case, if that is an ASCII letter.
std::string capitalised(std::string_view text);

/// Between two of `quote`, with those inside it doubled, as SQL and CSV write text.
std::string inQuotes(std::string_view text, char quote);

/// It takes pairs of hexadecimal digits.
std::string bytesOfHex(std::string_view digits);

} // namespace tidemark
