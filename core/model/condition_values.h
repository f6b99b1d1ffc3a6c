#pragma once

#include "model/condition_tree.h"

#include <optional>

namespace tidemark::condition {

/// Empty is SQL's "unknown".
using Truth = std::optional<bool>;

/// Text counts if it reads as a number, or is `true` or `false`.
std::optional<ExactNumber> numberOf(const ConditionValue& value);

/// In the fewest digits that read as the same number.
std::string spell(ExactNumber number);

Truth truthOf(const ConditionValue& value);

/// Two texts compare by their bytes. Text that is no number differs from every number, and is neither less nor more.
Truth compare(Operation comparison, const ConditionValue& left, const ConditionValue& right);

/// NULL unless both sides and the result are finite numbers.
ConditionValue calculate(Operation operation, const ConditionValue& left, const ConditionValue& right);

/// `%` is any text and `_` any character. ASCII letters match in either case, as in SQLite.
bool isLike(std::string_view text, std::string_view pattern);

/// The second or a later byte of a UTF-8 character.
constexpr bool isContinuation(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

std::size_t countCharacters(std::string_view text);

constexpr char toLower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr char toUpper(char c) {
    return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
}

} // namespace tidemark::condition
