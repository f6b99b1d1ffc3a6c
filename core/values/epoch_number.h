#pragma once

#include "model/scenario.h"

#include <optional>
#include <string_view>

namespace tidemark {

/// A decimal number as it was written, so that it becomes a time without being rounded on the way.
class EpochNumber {
public:
    /// Takes a sign, a fraction and an exponent. The text must outlive the number.
    static std::optional<EpochNumber> parse(std::string_view text);

    /// The unit in which it lies between 1973 and 5138; seconds if it is smaller. Zero tells nothing, so gives `Guess`.
    TimeUnit likelyUnit() const;
    /// Floored to microseconds; minus infinity if it is out of range.
    Timestamp toTime(TimeUnit unit) const;

private:
    std::int64_t digitCount() const { return std::ssize(m_whole) + std::ssize(m_fraction); }
    int digitAt(std::int64_t index) const;
    /// The index of the first digit from `index` on that is not zero; the digit count if there is none.
    std::int64_t firstNonZero(std::int64_t index) const;

    bool m_negative = false;
    std::string_view m_whole;
    std::string_view m_fraction;
    std::int64_t m_exponent = 0;
};

/// Floored to microseconds; minus infinity if it is out of range.
inline Timestamp epochTime(std::int64_t count, TimeUnit unit) {
    std::int64_t micros = count;
    if (unit == TimeUnit::Nanoseconds)
        micros = floorDiv(count, 1000);
    else if (unit != TimeUnit::Microseconds &&
             __builtin_mul_overflow(count, unit == TimeUnit::Seconds ? 1'000'000 : 1000, &micros))
        return kMinusInfinity;
    return isFinite(fromMicros(micros)) ? fromMicros(micros) : kMinusInfinity;
}

} // namespace tidemark
