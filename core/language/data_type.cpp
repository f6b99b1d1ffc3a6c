#include "language/data_type.h"

#include "language/decimal.h"

#include <fmt/format.h>

#include <array>

namespace tidemark {
namespace {

std::string describeParts(const DataType& type) {
    std::string text;
    for (std::size_t i = 0; i < type.parts.size(); ++i)
        text += (i > 0 ? ", " : "") + (i < type.names.size() ? type.names[i] + ' ' : "") + describe(type.parts[i]);
    return text;
}

DataType commonNumberType(const DataType& first, const DataType& second) {
    const auto [narrow, wide] = std::minmax(first.kind, second.kind);
    if (wide != TypeKind::Decimal)
        return {narrow == TypeKind::Decimal ? TypeKind::Double : wide};
    const int wholeDigits = std::max(digitsOf(first) - first.scale, digitsOf(second) - second.scale);
    const int scale = std::min(std::max(first.scale, second.scale), kMostDigits - wholeDigits);
    return {TypeKind::Decimal, wholeDigits + scale, scale};
}

std::optional<DataType> commonShape(const DataType& first, const DataType& second) {
    if (first.kind == TypeKind::Null || second.kind == TypeKind::Null)
        return first.kind == TypeKind::Null ? second : first;
    if (first.isNumber() && second.isNumber())
        return commonNumberType(first, second);
    const int precision = std::max(first.precision, second.precision);
    if (first.isText() && second.isText())
        return DataType{first.precision == second.precision ? std::max(first.kind, second.kind) : TypeKind::Varchar,
                        precision};
    if (first.isTimestamp() && second.isTimestamp() && first.kind != second.kind)
        return DataType{first.kind, precision};
    if (first.kind != second.kind || first.parts.size() != second.parts.size())
        return std::nullopt;
    DataType common = first;
    common.precision = precision;
    for (std::size_t i = 0; i < first.parts.size(); ++i) {
        const auto part = commonType(first.parts[i], second.parts[i]);
        if (!part)
            return std::nullopt;
        common.parts[i] = *part;
    }
    return common;
}

} // namespace

std::string describe(const DataType& type) {
    static constexpr std::array kNames = {"NULL",
                                          "BOOLEAN",
                                          "TINYINT",
                                          "SMALLINT",
                                          "INT",
                                          "BIGINT",
                                          "DECIMAL",
                                          "FLOAT",
                                          "DOUBLE",
                                          "CHAR",
                                          "VARCHAR",
                                          "BYTES",
                                          "DATE",
                                          "TIME",
                                          "TIMESTAMP",
                                          "TIMESTAMP_LTZ",
                                          "INTERVAL DAY TO SECOND",
                                          "INTERVAL YEAR TO MONTH",
                                          "ARRAY",
                                          "MAP",
                                          "MULTISET",
                                          "ROW",
                                          "SYMBOL"};
    const char* name = kNames.at(static_cast<std::size_t>(type.kind));
    if (type.kind == TypeKind::Decimal)
        return fmt::format("DECIMAL({}, {})", type.precision, type.scale);
    if (type.isText() && type.precision == DataType::kUnlimited)
        return "STRING";
    if (type.isText() || type.isTimestamp() || type.kind == TypeKind::Time)
        return fmt::format("{}({})", name, type.precision);
    return type.parts.empty() ? name : fmt::format("{}<{}>", name, describeParts(type));
}

const DataType& partType(const DataType& type, std::size_t index) {
    static const DataType kCountType{TypeKind::Int};
    return type.kind == TypeKind::Multiset && index % 2 == 1 ? kCountType : type.parts[index % type.parts.size()];
}

std::optional<DataType> commonType(const DataType& first, const DataType& second) {
    auto common = commonShape(first, second);
    if (common) {
        common->isNullable = first.isNullable || second.isNullable;
        common->attribute = first.attribute == second.attribute ? first.attribute : TimeAttribute::None;
    }
    return common;
}

bool isAssignable(const DataType& from, const DataType& to) {
    if (from.kind == TypeKind::Null || (from.isText() && to.isText()) || (from.isTimestamp() && to.isTimestamp()))
        return true;
    if (from.isNumber() && to.isNumber())
        return from.kind <= to.kind || to.kind == TypeKind::Decimal;
    if (from.kind == TypeKind::Timestamp)
        return to.kind == TypeKind::Date || to.kind == TypeKind::Time;
    return from.kind == to.kind && std::ranges::equal(from.parts, to.parts, isAssignable);
}

} // namespace tidemark
