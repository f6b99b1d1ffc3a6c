#include "language/library/calendar.h"

#include "language/decimal.h"

#include <re2/re2.h>

namespace tidemark {
namespace {

/// Digits that may be missing.
std::int64_t numberOr(const std::string& digits, std::int64_t usual) {
    return digits.empty() ? usual : std::stoll(digits);
}

re2::StringPiece pieceOf(std::string_view text) {
    return {text.data(), text.size()};
}

} // namespace

std::int64_t nanosOfSecond(const Value& timestamp) {
    return static_cast<std::int64_t>(timestamp.whole() - Int128{floorDiv(timestamp.millis(), 1000)} * 1'000'000'000);
}

Value truncatedTimestamp(const Value& timestamp, int precision) {
    const auto unit = static_cast<std::int64_t>(powerOfTen(9 - std::min(precision, 9)));
    return Value::ofWhole(timestamp.whole() - nanosOfSecond(timestamp) % unit);
}

Value localTimestamp(const Value& time, const DataType& type, const absl::TimeZone& zone) {
    if (type.kind == TypeKind::TimestampLtz)
        return withMillis(time, localTimeOf(time.millis(), zone));
    if (type.kind == TypeKind::Timestamp)
        return time;
    return Value::ofMillis(time.integer() * (type.kind == TypeKind::Date ? kMillisInDay : 1));
}

const CalendarUnit* findCalendarUnit(std::string_view name) {
    static constexpr CalendarUnit kUnits[] = {{"MILLENNIUM", 12'000},
                                              {"CENTURY", 1200},
                                              {"DECADE", 120},
                                              {"YEAR", 12},
                                              {"QUARTER", 3},
                                              {"MONTH", 1},
                                              {"WEEK", 0, 7 * kMillisInDay},
                                              {"DAY", 0, kMillisInDay},
                                              {"HOUR", 0, kMillisInHour},
                                              {"MINUTE", 0, kMillisInMinute},
                                              {"SECOND", 0, 1000},
                                              {"MILLISECOND", 0, 1}};
    const auto found = std::ranges::find(kUnits, name, &CalendarUnit::name);
    return found == std::end(kUnits) ? nullptr : found;
}

Millis addMonths(Millis localTime, std::int64_t months) {
    const absl::CivilDay day = dayAt(localTime);
    const absl::CivilMonth month = absl::CivilMonth(day) + months;
    const absl::CivilDay moved = std::min(absl::CivilDay(month) + (day.day() - 1), absl::CivilDay(month + 1) - 1);
    return startOf(moved) + floorMod(localTime, kMillisInDay);
}

std::optional<absl::TimeZone> findTimeZone(const std::string& name) {
    static const RE2 kOffset(R"((?:GMT|UTC)?([+-])(\d\d?)(?::?(\d\d))?)");
    // A name comes from the data, so it must not lead out of the folder of zones.
    static const RE2 kName(R"([A-Z][\w+-]*(/[\w+-]+)*)");
    std::string sign;
    int hours = 0;
    std::string minutes;
    if (RE2::FullMatch(name, kOffset, &sign, &hours, &minutes))
        return absl::FixedTimeZone((sign == "-" ? -60 : 60) * (hours * 60 + static_cast<int>(numberOr(minutes, 0))));
    absl::TimeZone zone;
    if (name == "Z" || (RE2::FullMatch(name, kName) && absl::LoadTimeZone(name, &zone)))
        return zone;
    return std::nullopt;
}

std::optional<Value> parseDate(std::string_view text) {
    static const RE2 kDate(R"((?s)\s*(\d{1,9})(?:-(\d{1,9})(?:-(\d{1,9}))?)?(?: .*)?)");
    int year = 0;
    std::string month;
    std::string day;
    if (!RE2::FullMatch(pieceOf(text), kDate, &year, &month, &day))
        return std::nullopt;
    const absl::CivilDay date(year, numberOr(month, 1), numberOr(day, 1));
    if (year > 9999 || date.month() != numberOr(month, 1) || date.day() != numberOr(day, 1))
        return std::nullopt;
    return Value::ofWhole(date - kFirstDay);
}

std::optional<Value> parseTimeOfDay(std::string_view text) {
    static const RE2 kTime(R"(\s*(\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?)?)?\s*)");
    int hour = 0;
    std::string minute;
    std::string second;
    std::string fraction;
    if (!RE2::FullMatch(pieceOf(text), kTime, &hour, &minute, &second, &fraction))
        return std::nullopt;
    fraction.resize(4, '0');
    return Value::ofWhole(hour * kMillisInHour + numberOr(minute, 0) * kMillisInMinute + numberOr(second, 0) * 1000 +
                          (numberOr(fraction, 0) + 5) / 10);
}

std::optional<Value> parseTimestamp(std::string_view text, bool rollsOver) {
    static const RE2 kTimestamp(R"((\d{4})-(\d\d?)-(\d\d?)(?: (\d\d?):(\d\d?):(\d\d?)(?:\.(\d{0,9}))?)?)");
    int year = 0;
    int month = 0;
    int day = 0;
    std::array<std::string, 4> clock;
    if (!RE2::FullMatch(pieceOf(text), kTimestamp, &year, &month, &day, clock.data(), &clock[1], &clock[2], &clock[3]))
        return std::nullopt;
    clock[3].resize(9, '0');
    const std::int64_t minute = numberOr(clock[1], 0);
    const std::int64_t second = numberOr(clock[2], 0);
    const Millis time = numberOr(clock[0], 0) * kMillisInHour + minute * kMillisInMinute + second * 1000;
    if (year < 1 || month < 1 || month > 12 || day < 1 || day > 31 || minute > 59 || second > 59 || time > kMillisInDay)
        return std::nullopt;
    const Millis date = rollsOver ? startOf(absl::CivilDay(year, month, day))
                                  : addMonths(startOf(absl::CivilDay(year, 1, day)), month - 1);
    return Value::ofWhole(Value::ofMillis(date + time).whole() + numberOr(clock[3], 0));
}

} // namespace tidemark
