#pragma once

#include "model/time.h"

#include <absl/hash/hash.h>

#include <compare>
#include <limits>
#include <memory>
#include <string>
#include <variant>
#include <vector>

namespace tidemark {

using Int128 = __int128_t;

/// Flink counts time in milliseconds since 1970.
using Millis = std::int64_t;
constexpr Millis kNoWatermark = std::numeric_limits<Millis>::min();
constexpr Millis kNever = std::numeric_limits<Millis>::max();

class Value;
using Values = std::vector<Value>;

/// A value of Flink SQL. Only its column's `DataType` says what it means:
///
/// - A *whole* number holds a boolean (0 or 1), an integer, the digits of a decimal, a date (days since 1970), a time
///   of day or an interval of days (milliseconds), an interval of months, or a timestamp (nanoseconds since 1970).
/// - A *real* number holds a `DOUBLE`, or a `FLOAT` that was rounded to one.
/// - A *text* holds UTF-8, bytes or a symbol.
/// - A *list* holds an array or a row. For a map or a multiset, it holds keys and values by turns.
class Value {
public:
    enum class Shape : char { Null, Whole, Real, Text, List };

    Value() = default;
    Value(const Value&) = default;
    Value(Value&&) noexcept = default;
    ~Value() = default;
    // A variant assigns through a table of functions, which is slow for the numbers that most columns hold.
    Value& operator=(const Value& other) {
        if (!takeNumber(other))
            m_content = other.m_content;
        return *this;
    }
    Value& operator=(Value&& other) noexcept {
        if (!takeNumber(other))
            m_content = std::move(other.m_content);
        return *this;
    }
    static Value ofWhole(Int128 number) { return Value(number); }
    static Value ofBoolean(bool truth) { return ofWhole(truth ? 1 : 0); }
    static Value ofMillis(Millis time) { return ofWhole(Int128{time} * kNanosPerMilli); }
    static Value ofReal(double number) { return Value(number); }
    static Value ofText(std::string text) { return Value(std::move(text)); }
    static Value ofList(Values parts) { return Value(std::make_shared<const Values>(std::move(parts))); }

    Shape shape() const { return static_cast<Shape>(m_content.index()); }
    bool isNull() const { return m_content.index() == 0; }
    /// NULL is not true.
    bool isTrue() const { return !isNull() && whole() != 0; }
    Int128 whole() const { return std::get<Int128>(m_content); }
    std::int64_t integer() const { return static_cast<std::int64_t>(whole()); }
    /// Of a timestamp, rounded down.
    Millis millis() const {
        // Dividing 128 bits is slow, and needed only for dates that are centuries away.
        if (whole() == integer())
            return floorDiv(integer(), kNanosPerMilli);
        return static_cast<Millis>(whole() / kNanosPerMilli - (whole() % kNanosPerMilli < 0 ? 1 : 0));
    }
    double real() const { return std::get<double>(m_content); }
    const std::string& text() const { return std::get<std::string>(m_content); }
    const Values& list() const { return *std::get<List>(m_content); }

    /// For values of one type. NULL is the lowest, and equal to itself, as in a key. So is NaN, as the highest.
    std::strong_ordering operator<=>(const Value& other) const;
    bool operator==(const Value& other) const {
        const auto* own = std::get_if<std::string>(&m_content);
        const auto* others = std::get_if<std::string>(&other.m_content);
        return own != nullptr && others != nullptr ? *own == *others : (*this <=> other) == 0;
    }
    std::size_t hash() const;

    template <typename State>
    friend State AbslHashValue(State state, const Value& value) {
        return State::combine(std::move(state), value.hash());
    }

private:
    static constexpr std::int64_t kNanosPerMilli = 1'000'000;
    using List = std::shared_ptr<const Values>;

    template <typename Content>
    explicit Value(Content content) : m_content(std::in_place_type<Content>, std::move(content)) {}

    bool takeNumber(const Value& other) {
        if (const auto* number = std::get_if<Int128>(&other.m_content))
            m_content.emplace<Int128>(Int128{*number});
        else if (const auto* real = std::get_if<double>(&other.m_content))
            m_content.emplace<double>(double{*real});
        else
            return false;
        return true;
    }

    std::variant<std::monostate, Int128, double, std::string, List> m_content;
};

/// What a row does to its table. Flink writes these as `+I`, `-U`, `+U` and `-D`.
enum class RowKind : std::uint8_t { Insert, UpdateBefore, UpdateAfter, Delete };

constexpr bool adds(RowKind kind) {
    return kind == RowKind::Insert || kind == RowKind::UpdateAfter;
}

struct Change {
    RowKind kind = RowKind::Insert;
    Values values;
};

/// Thrown where Flink would stop the job, as at a division by zero.
struct JobFailure {
    /// A whole sentence, with the value that caused it.
    std::string reason;
};

} // namespace tidemark
