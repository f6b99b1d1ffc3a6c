#include "model/condition_values.h"

#include "model/text.h"

#include <algorithm>
#include <cmath>
#include <compare>

namespace tidemark::condition {
namespace {

bool satisfies(Operation comparison, std::partial_ordering order) {
    switch (comparison) {
    case Operation::Equal:
        return std::is_eq(order);
    case Operation::NotEqual:
        return std::is_neq(order);
    case Operation::Less:
        return std::is_lt(order);
    case Operation::LessOrEqual:
        return std::is_lteq(order);
    case Operation::Greater:
        return std::is_gt(order);
    default:
        return std::is_gteq(order);
    }
}

bool isInteger(ExactNumber number) {
    return std::abs(number) < 0x1p64L && number == std::trunc(number);
}

template <typename Number>
Number rounded(Number number, Number digits) {
    const Number scale = std::pow(Number{10}, std::trunc(digits));
    return std::isfinite(number * scale) ? std::round(number * scale) / scale : number;
}

template <typename Number>
Number resultOf(Operation operation, Number left, Number right) {
    switch (operation) {
    case Operation::Add:
        return left + right;
    case Operation::Subtract:
        return left - right;
    case Operation::Multiply:
        return left * right;
    case Operation::Divide:
        return left / right;
    case Operation::Remainder:
        return std::fmod(left, right);
    case Operation::Round:
        return rounded(left, right);
    default:
        return std::abs(left);
    }
}

std::size_t afterCharacter(std::string_view text, std::size_t position) {
    ++position;
    while (position < text.size() && isContinuation(text[position]))
        ++position;
    return position;
}

} // namespace

std::string spell(ExactNumber number) {
    const bool isBeyondDoubles = isInteger(number) && std::abs(number) >= 0x1p53L;
    return isBeyondDoubles ? fmt::format("{}{}", number < 0 ? "-" : "", static_cast<std::uint64_t>(std::abs(number)))
                           : fmt::format("{}", static_cast<double>(number));
}

std::optional<ExactNumber> numberOf(const ConditionValue& value) {
    if (const auto* number = std::get_if<ExactNumber>(&value))
        return *number;
    const auto* text = std::get_if<std::string_view>(&value);
    if (!text)
        return std::nullopt;
    const auto spells = [&](std::string_view word) { return std::ranges::equal(*text, word, {}, toLower); };
    if (spells("true"))
        return 1;
    if (spells("false"))
        return 0;
    return parseExactNumber(trimmed(*text));
}

Truth truthOf(const ConditionValue& value) {
    const auto number = numberOf(value);
    return number ? Truth(*number != 0) : std::nullopt;
}

Truth compare(Operation comparison, const ConditionValue& left, const ConditionValue& right) {
    if (std::holds_alternative<std::monostate>(left) || std::holds_alternative<std::monostate>(right))
        return std::nullopt;
    if (left.index() == right.index())
        return satisfies(comparison, left <=> right);
    const auto leftNumber = numberOf(left);
    const auto rightNumber = numberOf(right);
    if (leftNumber && rightNumber)
        return satisfies(comparison, *leftNumber <=> *rightNumber);
    if (comparison == Operation::Equal || comparison == Operation::NotEqual)
        return comparison == Operation::NotEqual;
    return std::nullopt;
}

ConditionValue calculate(Operation operation, const ConditionValue& left, const ConditionValue& right) {
    const auto leftNumber = numberOf(left);
    const auto rightNumber = numberOf(right);
    if (!leftNumber || !rightNumber)
        return {};
    if (isInteger(*leftNumber) && isInteger(*rightNumber)) {
        if (const ExactNumber exact = resultOf(operation, *leftNumber, *rightNumber); isInteger(exact))
            return exact;
    }
    // Fractions are doubles throughout, so that a result equals the same number written out.
    const double result = resultOf(operation, static_cast<double>(*leftNumber), static_cast<double>(*rightNumber));
    return std::isfinite(result) ? ConditionValue(result) : ConditionValue();
}

std::size_t countCharacters(std::string_view text) {
    return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, isContinuation));
}

bool isLike(std::string_view text, std::string_view pattern) {
    // Only the latest `%` is ever retried, which keeps the time within text × pattern.
    std::size_t retryPattern = std::string_view::npos;
    std::size_t retryText = 0;
    std::size_t inPattern = 0;
    std::size_t inText = 0;
    while (inText < text.size()) {
        const bool hasPattern = inPattern < pattern.size();
        if (hasPattern && pattern[inPattern] == '%') {
            retryPattern = ++inPattern;
            retryText = inText;
        } else if (hasPattern && pattern[inPattern] == '_') {
            ++inPattern;
            inText = afterCharacter(text, inText);
        } else if (hasPattern && toLower(pattern[inPattern]) == toLower(text[inText])) {
            ++inPattern;
            ++inText;
        } else if (retryPattern != std::string_view::npos) {
            inPattern = retryPattern;
            inText = retryText = afterCharacter(text, retryText);
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('%', inPattern) == std::string_view::npos;
}

} // namespace tidemark::condition
