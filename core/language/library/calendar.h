#pragma once

#include "language/data_type.h"
#include "language/local_time.h"

// Dates and times as Flink reads and counts them.

namespace tidemark {

constexpr Millis kMillisInMinute = 60'000;
constexpr Millis kMillisInHour = 60 * kMillisInMinute;
constexpr Millis kMillisInDay = 24 * kMillisInHour;
constexpr absl::CivilDay kFirstDay(1970, 1, 1);

inline absl::CivilDay dayAt(Millis localTime) {
    return kFirstDay + floorDiv(localTime, kMillisInDay);
}

inline Millis startOf(absl::CivilDay day) {
    return (day - kFirstDay) * kMillisInDay;
}

/// From 0 for Sunday to 6 for Saturday.
inline int daysSinceSunday(absl::CivilDay day) {
    return (static_cast<int>(absl::GetWeekday(day)) + 1) % 7;
}

/// Another timestamp, with the same digits after the millisecond.
inline Value withMillis(const Value& timestamp, Millis millis) {
    return Value::ofWhole(timestamp.whole() + (Int128{millis} - timestamp.millis()) * 1'000'000);
}

std::int64_t nanosOfSecond(const Value& timestamp);
/// Drops the digits after the second that the precision has no room for.
Value truncatedTimestamp(const Value& timestamp, int precision);
/// Any date or time as the `TIMESTAMP` that the zone's clocks show.
Value localTimestamp(const Value& time, const DataType& type, const absl::TimeZone& zone);

/// A unit is a number of months or of milliseconds.
struct CalendarUnit {
    std::string_view name;
    std::int64_t months = 0;
    Millis millis = 0;
};

const CalendarUnit* findCalendarUnit(std::string_view name);
/// A day that the month lacks becomes its last.
Millis addMonths(Millis localTime, std::int64_t months);
/// A name such as `Europe/Berlin`, or an offset such as `GMT+08:00`.
std::optional<absl::TimeZone> findTimeZone(const std::string& name);

/// These read what `CAST` reads.
std::optional<Value> parseDate(std::string_view text);
std::optional<Value> parseTimeOfDay(std::string_view text);
/// A day that the month lacks becomes its last, or rolls over into the next.
std::optional<Value> parseTimestamp(std::string_view text, bool rollsOver = false);

} // namespace tidemark
