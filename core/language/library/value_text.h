#pragma once

#include "language/decimal.h"

#include <absl/time/time.h>

namespace tidemark {

/// A value that is not NULL, as `CAST(value AS STRING)` spells it.
std::string textOf(const Value& value, const DataType& type, const absl::TimeZone& zone);

/// As Java spells a double or a float, such as `1.0E10`.
std::string javaText(double number, bool isFloat = false);
/// What Java's `Double.parseDouble` reads.
std::optional<double> parseJavaReal(std::string_view text);
/// The fewest digits that tell a finite number from its neighbours. The scale may be negative.
Decimal shortestDecimal(double number, bool isFloat = false);
/// Without the spaces and control characters at its ends.
std::string_view javaTrimmed(std::string_view text);

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string decodeUtf8(std::string_view text);
std::string encodeUtf8(std::u32string_view characters);

} // namespace tidemark
