#pragma once

#include "model/invariant.h"
#include "model/time.h"

#include <absl/hash/hash.h>

#include <array>
#include <bit>
#include <compare>
#include <limits>
#include <string>
#include <utility>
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
    Value(const Value& other) : m_bits(other.m_bits) {
        if (isBoxed())
            retain();
    }
    Value(Value&& other) noexcept : m_bits(std::exchange(other.m_bits, {})) {}
    ~Value() {
        if (isBoxed())
            release();
    }
    Value& operator=(Value other) noexcept {
        std::swap(m_bits, other.m_bits);
        return *this;
    }

    static Value ofWhole(Int128 number) {
        return number == static_cast<std::int64_t>(number) ? Value(Shape::Whole, static_cast<std::uint64_t>(number))
                                                           : ofWide(number);
    }
    static Value ofBoolean(bool truth) { return ofWhole(truth ? 1 : 0); }
    static Value ofMillis(Millis time) { return ofWhole(Int128{time} * kNanosPerMilli); }
    static Value ofReal(double number) { return {Shape::Real, std::bit_cast<std::uint64_t>(number)}; }
    static Value ofText(std::string_view text);
    static Value ofList(Values parts);

    Shape shape() const { return static_cast<Shape>(m_bits[1] >> kShapeShift & 7); }
    bool isNull() const { return m_bits[1] == 0; }
    /// NULL is not true.
    bool isTrue() const { return !isNull() && whole() != 0; }
    Int128 whole() const { return m_bits[1] == tagOf(Shape::Whole) ? static_cast<std::int64_t>(m_bits[0]) : wide(); }
    std::int64_t integer() const { return static_cast<std::int64_t>(whole()); }
    /// Of a timestamp, rounded down.
    Millis millis() const {
        // Dividing 128 bits is slow, and needed only for dates that are centuries away.
        if (!isBoxed())
            return floorDiv(integer(), kNanosPerMilli);
        return static_cast<Millis>(whole() / kNanosPerMilli - (whole() % kNanosPerMilli < 0 ? 1 : 0));
    }
    double real() const {
        ensure(shape() == Shape::Real, "a value has the shape of its type");
        return std::bit_cast<double>(m_bits[0]);
    }
    /// It lasts until the value is changed or moved.
    std::string_view text() const;
    const Values& list() const;

    /// For values of one type. NULL is the lowest, and equal to itself, as in a key. So is NaN, as the highest.
    std::strong_ordering operator<=>(const Value& other) const;
    bool operator==(const Value& other) const {
        const bool isSame = m_bits[0] == other.m_bits[0] && m_bits[1] == other.m_bits[1];
        return isSame || (!isPlain() && (*this <=> other) == 0);
    }
    std::size_t hash() const { return isPlain() ? m_bits[0] ^ std::rotl(m_bits[1], 29) : hashOfOthers(); }
    template <typename State>
    friend State AbslHashValue(State state, const Value& value) {
        return State::combine(std::move(state), value.hash());
    }

private:
    struct Box;

    // A value has 16 bytes. The last one has the shape, and whether the first eight point to a box. A number that fits
    // them is kept there, and so is a text of up to 14 bytes, whose length follows it. All that is unused is zero.
    static constexpr std::int64_t kNanosPerMilli = 1'000'000;
    static constexpr int kShapeShift = 56;
    static constexpr std::uint64_t kBoxed = std::uint64_t{1} << 63;
    static constexpr std::size_t kShortText = 14;
    static_assert(std::endian::native == std::endian::little);

    static constexpr std::uint64_t tagOf(Shape shape) { return static_cast<std::uint64_t>(shape) << kShapeShift; }
    Value(Shape shape, std::uint64_t bits) : m_bits{bits, tagOf(shape)} {}
    Value(Shape shape, Box* box);
    static Value ofWide(Int128 number);

    bool isBoxed() const { return (m_bits[1] & kBoxed) != 0; }
    /// It equals only a value with the same bits.
    bool isPlain() const { return !isBoxed() && shape() != Shape::Real; }
    Box& box() const;
    void retain() const;
    void release() const;
    Int128 wide() const;
    std::size_t hashOfOthers() const;

    std::array<std::uint64_t, 2> m_bits{};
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
