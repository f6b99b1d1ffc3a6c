#pragma once

#include <chrono>
#include <cstdint>

namespace tidemark {

using Duration = std::chrono::microseconds;
using Timestamp = std::chrono::sys_time<Duration>;

constexpr Timestamp kMinusInfinity = Timestamp::min();
constexpr Timestamp kPlusInfinity = Timestamp::max();
constexpr Duration kZeroDuration = Duration::zero();
constexpr Duration kMillisecond = std::chrono::milliseconds(1);
constexpr Duration kSecond = std::chrono::seconds(1);
constexpr Duration kMinute = std::chrono::minutes(1);
constexpr Duration kHour = std::chrono::hours(1);
constexpr Duration kDay = std::chrono::days(1);

constexpr Timestamp fromMicros(std::int64_t micros) {
    return Timestamp(Duration(micros));
}

constexpr Timestamp fromMillis(std::int64_t millis) {
    return Timestamp(millis * kMillisecond);
}

constexpr std::int64_t toMicros(Timestamp time) {
    return time.time_since_epoch().count();
}

constexpr bool isFinite(Timestamp time) {
    return time != kMinusInfinity && time != kPlusInfinity;
}

/// Saturates, and leaves an infinite time infinite.
constexpr Timestamp plus(Timestamp time, Duration span) {
    std::int64_t sum = 0;
    if (!isFinite(time))
        return time;
    if (__builtin_add_overflow(toMicros(time), span.count(), &sum))
        return span > kZeroDuration ? kPlusInfinity : kMinusInfinity;
    return fromMicros(sum);
}

constexpr Timestamp minus(Timestamp time, Duration span) {
    return plus(time, span == Duration::min() ? Duration::max() : -span);
}

/// `to` − `from`, saturating.
constexpr Duration elapsed(Timestamp from, Timestamp to) {
    std::int64_t difference = 0;
    if (__builtin_sub_overflow(toMicros(to), toMicros(from), &difference))
        return to > from ? Duration::max() : Duration::min();
    return Duration(difference);
}

/// Rounds towards minus infinity. The divisor is positive.
constexpr std::int64_t floorDiv(std::int64_t dividend, std::int64_t divisor) {
    return dividend / divisor - (dividend % divisor < 0 ? 1 : 0);
}

constexpr std::int64_t floorMod(std::int64_t dividend, std::int64_t divisor) {
    const std::int64_t rest = dividend % divisor;
    return rest < 0 ? rest + divisor : rest;
}

constexpr double toSeconds(Duration span) {
    return std::chrono::duration<double>(span).count();
}

/// Kept so far from the ends of time that a few of them can be added up.
constexpr Duration toDuration(double micros) {
    constexpr double kLimit = 1e18;
    return Duration(static_cast<std::int64_t>(micros < -kLimit ? -kLimit : micros > kLimit ? kLimit : micros));
}

constexpr Duration scaled(Duration span, double factor) {
    return toDuration(static_cast<double>(span.count()) * factor);
}

/// The half-open range [start, end).
struct TimeSpan {
    Timestamp start = kMinusInfinity;
    Timestamp end = kPlusInfinity;

    constexpr bool contains(Timestamp time) const { return start <= time && time < end; }
    constexpr bool overlaps(const TimeSpan& other) const { return start < other.end && other.start < end; }
    /// Counting and global windows have no bounds in time.
    constexpr bool isEndless() const { return start == kMinusInfinity && end == kPlusInfinity; }
    constexpr Duration length() const { return elapsed(start, end); }
    auto operator<=>(const TimeSpan&) const = default;
};

} // namespace tidemark
