#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tidemark {

/// Whether `written` could be a slip for `meant`.
bool resembles(std::string_view written, std::string_view meant);

/// The candidate that `written` most resembles, or empty.
std::string_view closestTo(std::string_view written, std::span<const std::string_view> candidates);

/// `a, b or c`.
std::string listAlternatives(std::span<const std::string_view> words);

} // namespace tidemark
