#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tidemark {

enum class FieldKind : std::uint8_t {
    Missing,
    /// JSON's null; in CSV, an empty cell, or `NA` among numbers or times.
    Null,
    Boolean,
    /// A JSON number without fraction or exponent that fits `integer`.
    Integer,
    /// Any other JSON number.
    Number,
    /// A JSON string.
    Text,
    /// A CSV cell, which is a number if it looks like one.
    Cell,
    /// A JSON object or array.
    Nested
};

/// The decimal mark of a column in which neither `1.234` nor `1,234` can be read.
constexpr char kUnclearMark = '?';

/// A field of one record. `text` is valid until its reader moves on.
struct FieldValue {
    FieldKind kind = FieldKind::Missing;
    /// For a cell: that of its column, or 0 if it is not known.
    char decimalMark = 0;
    /// The source text, but strings are unescaped.
    std::string_view text;
    /// For an integer or a boolean.
    std::int64_t integer = 0;
    /// For an integer, a number or a boolean; infinite if it is too large.
    double number = 0;

    static FieldValue ofBoolean(bool value) {
        return {.kind = FieldKind::Boolean,
                .text = value ? "true" : "false",
                .integer = value ? 1 : 0,
                .number = value ? 1.0 : 0.0};
    }

    bool isNull() const { return kind == FieldKind::Missing || kind == FieldKind::Null; }
    bool isJsonNumber() const { return kind == FieldKind::Integer || kind == FieldKind::Number; }
    /// Its finite value if it is a number, in quotes or not.
    std::optional<double> toNumber() const;
    /// It is a cell such as `1,234`, whose column does not show what the mark means.
    bool isDoubtfulNumber() const;
    /// Its text without padding; for a cell that is a number, with a decimal point and no grouping.
    std::string_view plainText(std::string& scratch) const;
};

/// The decimal mark that `text` must have, if it is a number whose mark is beyond doubt: not `1,234`. Otherwise 0.
char evidentDecimalMark(std::string_view text);

/// It is a number with either decimal mark, or a date.
bool looksLikeValue(std::string_view cell);

/// The text in quotes, cut short if it is long, for a message.
std::string quotedExcerpt(std::string_view text);

} // namespace tidemark
