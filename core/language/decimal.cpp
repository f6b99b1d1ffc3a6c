#include "language/decimal.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <gmpxx.h>

#include <array>

namespace tidemark {
namespace {

Int128 magnitudeOf(Int128 number) {
    return number < 0 ? -number : number;
}

Int128 roundedQuotient(Int128 dividend, Int128 divisor) {
    const Int128 rest = magnitudeOf(dividend % divisor);
    const int away = (dividend < 0) == (divisor < 0) ? 1 : -1;
    return dividend / divisor + (rest >= magnitudeOf(divisor) - rest ? away : 0);
}

/// Adds zeros to the digits. Says whether there was room for them.
bool widen(Decimal& number, int scale) {
    const int zeros = scale - std::exchange(number.scale, scale);
    return zeros == 0 || number.digits == 0 ||
           (zeros <= kMostDigits && !__builtin_mul_overflow(number.digits, powerOfTen(zeros), &number.digits));
}

/// Gives nothing if a step needs more than 128 bits.
std::optional<Decimal> calculateNarrow(char sign, Decimal left, Decimal right, int resultScale) {
    Decimal result{0, std::max(left.scale, right.scale)};
    if (sign == '*') {
        result.scale = left.scale + right.scale;
        return __builtin_mul_overflow(left.digits, right.digits, &result.digits) ? std::nullopt : std::optional(result);
    }
    if (sign == '/') {
        const int scale = resultScale + right.scale;
        if (scale < left.scale || !widen(left, scale) || magnitudeOf(left.digits) > powerOfTen(kMostDigits - 2))
            return std::nullopt;
        return Decimal{roundedQuotient(left.digits, right.digits), resultScale};
    }
    if (!widen(left, result.scale) || !widen(right, result.scale))
        return std::nullopt;
    if (sign == '%')
        return Decimal{left.digits % right.digits, result.scale};
    return __builtin_add_overflow(left.digits, right.digits, &result.digits) ? std::nullopt : std::optional(result);
}

mpz_class wideDigits(Decimal number, int scale) {
    return mpz_class(fmt::format("{}{}", number.digits, std::string(std::size_t(scale - number.scale), '0')), 10);
}

Value calculateWide(char sign, Decimal left, Decimal right, const DataType& type) {
    constexpr int kAmple = 3 * kMostDigits + 2;
    const mpz_class first = wideDigits(left, sign == '/' ? kAmple + kMostDigits : kMostDigits);
    const mpz_class second = wideDigits(right, kMostDigits);
    if (sign == '*')
        return *parseDecimal(fmt::format("{}e-{}", mpz_class(first * second).get_str(), 2 * kMostDigits), type);
    if (sign != '/') {
        const mpz_class result = sign == '+' ? mpz_class(first + second) : mpz_class(first % second);
        return *parseDecimal(fmt::format("{}e-{}", result.get_str(), kMostDigits), type);
    }
    // Flink rounds a quotient to 38 digits first, and then once more to its type.
    const std::string quotient = mpz_class(first / second).get_str();
    const int dropped = static_cast<int>(quotient.size()) - (quotient[0] == '-' ? 1 : 0) - kMostDigits;
    const Value rounded = *parseDecimal(fmt::format("{}e{}", quotient, -dropped), {TypeKind::Decimal, kMostDigits});
    if (rounded.isNull())
        return fitDecimal({quotient[0] == '-' ? -1 : 1, kAmple - dropped - kMostDigits}, type);
    return fitDecimal({rounded.whole(), kAmple - dropped}, type);
}

} // namespace

int digitsOf(const DataType& type) {
    constexpr std::array kOfIntegers = {3, 5, 10, 19};
    return type.isInteger() ? kOfIntegers.at(std::size_t(type.kind) - std::size_t(TypeKind::TinyInt)) : type.precision;
}

Int128 powerOfTen(int exponent) {
    static constexpr auto kPowers = [] {
        std::array<Int128, kMostDigits + 1> powers{1};
        for (std::size_t i = 1; i < powers.size(); ++i)
            powers[i] = powers[i - 1] * 10;
        return powers;
    }();
    return kPowers.at(static_cast<std::size_t>(exponent));
}

Value fitDecimal(Decimal number, const DataType& type) {
    if (const int dropped = number.scale - type.scale; dropped > 0)
        number.digits = dropped > kMostDigits ? 0 : roundedQuotient(number.digits, powerOfTen(dropped));
    else if (!widen(number, type.scale))
        return {};
    const Int128 limit = powerOfTen(type.precision);
    return -limit < number.digits && number.digits < limit ? Value::ofWhole(number.digits) : Value();
}

DataType decimalResultType(char sign, const DataType& left, const DataType& right) {
    constexpr int kLeastScale = 6;
    const int leftWhole = digitsOf(left) - left.scale;
    const int rightWhole = digitsOf(right) - right.scale;
    int whole = sign == '%' ? std::min(leftWhole, rightWhole) : std::max(leftWhole, rightWhole) + 1;
    int scale = std::max(left.scale, right.scale);
    if (sign == '*') {
        whole = leftWhole + rightWhole + 1;
        scale = left.scale + right.scale;
    } else if (sign == '/') {
        whole = leftWhole + right.scale;
        scale = std::max(kLeastScale, left.scale + digitsOf(right) + 1);
    }
    if (whole + scale <= kMostDigits)
        return {TypeKind::Decimal, whole + scale, scale};
    return {TypeKind::Decimal, kMostDigits, std::max(kMostDigits - whole, std::min(scale, kLeastScale))};
}

Value calculateDecimal(char sign, Decimal left, Decimal right, const DataType& type) {
    if (sign == '-')
        return calculateDecimal('+', left, {-right.digits, right.scale}, type);
    const auto result = calculateNarrow(sign, left, right, type.scale);
    return result ? fitDecimal(*result, type) : calculateWide(sign, left, right, type);
}

std::strong_ordering compareDecimals(Decimal left, Decimal right) {
    return cmp(wideDigits(left, kMostDigits), wideDigits(right, kMostDigits)) <=> 0;
}

std::optional<Value> parseDecimal(std::string_view text, const DataType& type) {
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative || text.starts_with('+') ? 1 : 0);
    int exponent = 0;
    const std::size_t mark = text.find_first_of("eE");
    if (mark != std::string_view::npos && !absl::SimpleAtoi(std::string(text.substr(mark + 1)), &exponent))
        return std::nullopt;
    std::string digits(text.substr(0, mark));
    const std::size_t point = std::min(digits.find('.'), digits.size());
    digits.erase(point, 1);
    if (digits.empty() || !std::ranges::all_of(digits, absl::ascii_isdigit))
        return std::nullopt;

    const std::size_t zeros = digits.find_first_not_of('0');
    if (zeros == std::string::npos)
        return Value::ofWhole(0);
    digits.erase(0, zeros);
    const std::int64_t kept = std::int64_t(point) - std::int64_t(zeros) + exponent + type.scale;
    if (kept < 0 || kept > type.precision)
        return kept < 0 ? Value::ofWhole(0) : Value();
    digits.resize(static_cast<std::size_t>(kept) + 1, '0');
    Int128 number = 0;
    for (const char digit : std::string_view(digits).substr(0, digits.size() - 1))
        number = number * 10 + (digit - '0');
    number += digits.back() >= '5' ? 1 : 0;
    return fitDecimal({isNegative ? -number : number, type.scale}, type);
}

std::string plainText(Decimal number) {
    std::string text = fmt::format("{:0{}}", magnitudeOf(number.digits), number.scale + 1);
    if (number.scale > 0)
        text.insert(text.size() - static_cast<std::size_t>(number.scale), 1, '.');
    return number.digits < 0 ? '-' + text : text;
}

double realOf(Decimal number) {
    constexpr int kCompactDigits = 18;
    if (magnitudeOf(number.digits) < powerOfTen(kCompactDigits) && number.scale <= kCompactDigits)
        return static_cast<double>(number.digits) / static_cast<double>(powerOfTen(number.scale));
    double real = 0;
    return absl::SimpleAtod(plainText(number), &real) ? real : 0;
}

} // namespace tidemark
