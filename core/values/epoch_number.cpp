#include "values/epoch_number.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Beyond the length of any record, so that capping an exponent here changes no result.
constexpr std::int64_t kLargestExponent = 1'000'000'000;

std::string_view takeLeadingDigits(std::string_view& text) {
    std::size_t count = 0;
    while (count < text.size() && text[count] >= '0' && text[count] <= '9')
        ++count;
    const std::string_view digits = text.substr(0, count);
    text.remove_prefix(count);
    return digits;
}

/// True for a minus.
bool takeSign(std::string_view& text) {
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative || text.starts_with('+') ? 1 : 0);
    return negative;
}

int digitsToMicros(TimeUnit unit) {
    switch (unit) {
    case TimeUnit::Seconds:
        return 6;
    case TimeUnit::Microseconds:
        return 0;
    case TimeUnit::Nanoseconds:
        return -3;
    default:
        return 3;
    }
}

} // namespace

std::optional<EpochNumber> EpochNumber::parse(std::string_view text) {
    EpochNumber number;
    number.m_negative = takeSign(text);
    number.m_whole = takeLeadingDigits(text);
    if (text.starts_with('.')) {
        text.remove_prefix(1);
        number.m_fraction = takeLeadingDigits(text);
    }
    if (text.starts_with('e') || text.starts_with('E')) {
        text.remove_prefix(1);
        const bool negative = takeSign(text);
        const std::string_view digits = takeLeadingDigits(text);
        if (digits.empty())
            return std::nullopt;
        for (const char digit : digits)
            number.m_exponent = std::min(number.m_exponent * 10 + (digit - '0'), kLargestExponent);
        number.m_exponent *= negative ? -1 : 1;
    }
    return text.empty() && number.digitCount() > 0 ? std::optional(number) : std::nullopt;
}

TimeUnit EpochNumber::likelyUnit() const {
    const std::int64_t first = firstNonZero(0);
    if (first == digitCount())
        return TimeUnit::Guess;
    const std::int64_t wholeDigits = std::ssize(m_whole) - first + m_exponent;
    if (wholeDigits <= 11)
        return TimeUnit::Seconds;
    if (wholeDigits <= 14)
        return TimeUnit::Milliseconds;
    return wholeDigits <= 17 ? TimeUnit::Microseconds : TimeUnit::Nanoseconds;
}

Timestamp EpochNumber::toTime(TimeUnit unit) const {
    const std::int64_t first = firstNonZero(0);
    if (first == digitCount())
        return fromMicros(0);
    const std::int64_t point = std::ssize(m_whole) + m_exponent + digitsToMicros(unit);
    std::int64_t micros = 0;
    for (std::int64_t index = first; index < point; ++index) {
        if (__builtin_mul_overflow(micros, 10, &micros) || __builtin_add_overflow(micros, digitAt(index), &micros))
            return kMinusInfinity;
    }
    if (m_negative)
        micros = -micros - (firstNonZero(std::max(point, first)) < digitCount() ? 1 : 0);
    return epochTime(micros, TimeUnit::Microseconds);
}

int EpochNumber::digitAt(std::int64_t index) const {
    if (index >= digitCount())
        return 0;
    const auto at = static_cast<std::size_t>(index);
    return (at < m_whole.size() ? m_whole[at] : m_fraction[at - m_whole.size()]) - '0';
}

std::int64_t EpochNumber::firstNonZero(std::int64_t index) const {
    while (index < digitCount() && digitAt(index) == 0)
        ++index;
    return std::min(index, digitCount());
}

} // namespace tidemark
