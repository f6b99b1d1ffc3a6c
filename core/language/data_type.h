#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

enum class TypeKind : std::uint8_t {
    /// The type of a bare `NULL`.
    Null,
    Boolean,
    TinyInt,
    SmallInt,
    Int,
    BigInt,
    Decimal,
    Float,
    Double,
    Char,
    Varchar,
    Bytes,
    Date,
    Time,
    Timestamp,
    TimestampLtz,
    DayInterval,
    MonthInterval,
    Array,
    Map,
    Multiset,
    Row,
    /// A word of the syntax that is passed to a function, such as the `HOUR` of `EXTRACT`.
    Symbol
};

/// A *time attribute* is a column that windows and other stages may go by. Any function of it is a plain value.
enum class TimeAttribute : std::uint8_t { None, Event, Processing };

/// A type of Flink SQL.
struct DataType {
    static constexpr int kUnlimited = std::numeric_limits<int>::max();

    TypeKind kind = TypeKind::Null;
    /// The digits of a decimal, the length of a text, or the digits of a time after the second.
    int precision = 0;
    int scale = 0;
    bool isNullable = true;
    TimeAttribute attribute = TimeAttribute::None;
    /// The element of an array or a multiset, the key and the value of a map, or the fields of a row.
    std::vector<DataType> parts;
    /// The names of a row's fields.
    std::vector<std::string> names;

    static DataType string() { return {TypeKind::Varchar, kUnlimited}; }

    bool isInteger() const { return kind >= TypeKind::TinyInt && kind <= TypeKind::BigInt; }
    bool isNumber() const { return kind >= TypeKind::TinyInt && kind <= TypeKind::Double; }
    bool isText() const { return kind == TypeKind::Char || kind == TypeKind::Varchar; }
    bool isTimestamp() const { return kind == TypeKind::Timestamp || kind == TypeKind::TimestampLtz; }
    bool operator==(const DataType&) const = default;
};

struct Column {
    std::string name;
    DataType type;

    bool operator==(const Column&) const = default;
};

/// As a script would write it, such as `DECIMAL(10, 2)`.
std::string describe(const DataType& type);

/// The type of the value at this index in the list of an array, a map, a multiset or a row.
const DataType& partType(const DataType& type, std::size_t index);

/// The type that can hold the values of both, as for the branches of a `CASE` or the sides of a `UNION`.
std::optional<DataType> commonType(const DataType& first, const DataType& second);

/// Whether `INSERT INTO` puts a value of one type into a column of the other without a `CAST`.
bool isAssignable(const DataType& from, const DataType& to);

} // namespace tidemark
