#pragma once

#include "language/data_type.h"
#include "language/value.h"

namespace tidemark {

constexpr int kMostDigits = 38;

/// The number `digits` / 10^`scale`.
struct Decimal {
    Int128 digits = 0;
    int scale = 0;
};

/// The precision of a decimal, or of the decimal that holds every value of an integer type.
int digitsOf(const DataType& type);
/// The exponent is from 0 to 38.
Int128 powerOfTen(int exponent);
/// The lowest bits, as Java keeps them when an integer of this kind overflows.
inline Int128 wrapped(Int128 number, TypeKind kind) {
    return kind == TypeKind::Int        ? static_cast<std::int32_t>(number)
           : kind == TypeKind::SmallInt ? static_cast<std::int16_t>(number)
           : kind == TypeKind::TinyInt  ? static_cast<std::int8_t>(number)
                                        : static_cast<std::int64_t>(number);
}

/// Rounds a half away from zero. A number with too many digits for the type becomes NULL, as in Flink.
Value fitDecimal(Decimal number, const DataType& type);
/// The type of a sum, product and so on. The sign is one of `+-*/%`.
DataType decimalResultType(char sign, const DataType& left, const DataType& right);
/// Calculates exactly, and then fits the result. A divisor must not be zero.
Value calculateDecimal(char sign, Decimal left, Decimal right, const DataType& type);
std::strong_ordering compareDecimals(Decimal left, Decimal right);

/// Reads what Java's `BigDecimal` reads, such as `-1.5e3`, and fits it. Any other text gives nothing.
std::optional<Value> parseDecimal(std::string_view text, const DataType& type);
/// Without an exponent, and with every digit of the scale.
std::string plainText(Decimal number);
double realOf(Decimal number);

} // namespace tidemark
