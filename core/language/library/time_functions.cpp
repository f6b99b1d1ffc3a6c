#include "language/function_table.h"
#include "language/library/date_pattern.h"
#include "language/library/value_text.h"

namespace tidemark {
namespace {

constexpr auto kStrict = DatePattern::Dialect::Strict;
constexpr auto kLenient = DatePattern::Dialect::Lenient;

const DatePattern& usualPattern() {
    static const DatePattern kPattern("yyyy-MM-dd HH:mm:ss", kLenient);
    return kPattern;
}

std::string unsupportedPatternReason(char letter) {
    return fmt::format("Tidemark cannot run a date pattern with the letter {} here, though Flink can.", letter);
}

/// A pattern is always the second argument.
template <DatePattern::Dialect dialect, bool forReading>
void preparePattern(Expression& call) {
    if (const auto text = constantText(call, 1)) {
        const auto pattern = std::make_shared<DatePattern>(*text, dialect);
        if (const char letter = pattern->unsupportedLetter(forReading); letter && pattern->isValid())
            throw ScriptError{call.arguments[1].span, unsupportedPatternReason(letter)};
        prepare(call, pattern);
    }
}

const DatePattern& patternOf(const Arguments& in, DatePattern::Dialect dialect, bool forReading,
                             std::optional<DatePattern>& room) {
    if (in.size() < 2)
        return usualPattern();
    const DatePattern* pattern = in.prepared<DatePattern>();
    if (!pattern)
        pattern = &room.emplace(in.text(1), dialect);
    if (const char letter = room ? pattern->unsupportedLetter(forReading) : '\0')
        throw JobFailure{unsupportedPatternReason(letter)};
    if (!pattern->isValid() && (dialect == kLenient || !forReading))
        failJob("'{}' is not a date pattern of Java. Letters that stand for themselves need quotes, as in "
                "yyyy-MM-dd''T''HH:mm.",
                in.text(1));
    return *pattern;
}

Value formatted(const Arguments& in, const Value& instant, DatePattern::Dialect dialect, const absl::TimeZone& zone) {
    std::optional<DatePattern> room;
    return Value::ofText(patternOf(in, dialect, false, room).format(instant, zone));
}

std::optional<Value> readLeniently(const Arguments& in, const absl::TimeZone& zone) {
    std::optional<DatePattern> room;
    return patternOf(in, kLenient, true, room).parse(in.text(0), zone);
}

Value formatTime(const Arguments& in) {
    const absl::TimeZone utc = absl::UTCTimeZone();
    if (in.type(0).isTimestamp())
        return formatted(in, localTimestamp(in[0], in.type(0), in.scope.zone), kStrict, utc);
    const auto time = usualPattern().parse(in.text(0), utc);
    return time ? formatted(in, *time, kLenient, utc) : Value();
}

void bindFormat(Expression& call) {
    if (!call.arguments[0].type.isTimestamp())
        refuseArguments(call, "a TIMESTAMP or a text, and a pattern");
    preparePattern<kStrict, false>(call);
}

/// A text that does not fit the pattern gets a second chance in the usual form.
Value toTimestamp(const Arguments& in) {
    std::optional<Value> time;
    if (in.size() > 1) {
        std::optional<DatePattern> room;
        const DatePattern& pattern = patternOf(in, kStrict, true, room);
        if (!pattern.isValid())
            return {};
        time = pattern.parse(in.text(0), in.scope.zone);
        if (!time)
            return parseTimestamp(javaTrimmed(in.text(0)), true).value_or(Value());
    } else {
        time = parseTimestamp(in.text(0));
    }
    return time ? truncatedTimestamp(*time, 3) : Value();
}

Value textToInstant(const Arguments& in) {
    const Value local = toTimestamp(in);
    if (local.isNull() && in.size() == 1)
        failJob("TO_TIMESTAMP_LTZ cannot read '{}'. Give it a pattern, or a text such as '2026-03-14 09:30:00'.",
                in.text(0));
    const auto zone = findTimeZone(std::string(in.textOr(2, "UTC")));
    return local.isNull() || !zone ? Value() : withMillis(local, instantOf(local.millis(), *zone));
}

Value numberToInstant(const Arguments& in) {
    constexpr Millis kEarliest = -62'167'219'200'000;
    constexpr Millis kLatest = 253'402'300'799'999;
    const std::int64_t precision = in.integerOr(1, 3);
    if (precision != 0 && precision != 3)
        failJob("TO_TIMESTAMP_LTZ takes the precision 0 for seconds or 3 for milliseconds, but got {}.", precision);
    const int factor = precision == 0 ? 1000 : 1;
    Int128 millis = 0;
    if (in.type(0).kind > TypeKind::Decimal)
        millis = in.real(0) == in.real(0) ? static_cast<Int128>(std::clamp(in.real(0) * factor, -1e18, 1e18)) : 0;
    else
        millis = wrapped(in.type(0).scale == 0 ? in[0].whole() : in[0].whole() / powerOfTen(in.type(0).scale),
                         TypeKind::BigInt) *
                 factor;
    return millis < kEarliest || millis > kLatest ? Value() : Value::ofMillis(static_cast<Millis>(millis));
}

Value toDate(const Arguments& in) {
    if (in.size() == 1)
        return parseDate(in.text(0)).value_or(Value());
    const auto time = readLeniently(in, absl::UTCTimeZone());
    // For a text that does not fit, Flink's arithmetic overflows to this date.
    return Value::ofWhole((time ? dayAt(time->millis()) : absl::CivilDay(1'705'471, 9, 27)) - kFirstDay);
}

/// For a text that it cannot read, Flink gives the lowest BIGINT.
Value unixTimestamp(const Arguments& in) {
    const auto time = in.size() == 0 ? Value::ofMillis(in.scope.now) : readLeniently(in, in.scope.zone);
    return Value::ofWhole(time ? time->millis() / 1000 : std::numeric_limits<std::int64_t>::min());
}

/// Java's older classes take a zone that they do not know, and a bare offset, for UTC.
Value convertZone(const Arguments& in) {
    static constexpr std::pair<std::string_view, const char*> kAbbreviations[] = {
        {"PST", "America/Los_Angeles"}, {"CST", "America/Chicago"}, {"AST", "America/Anchorage"},
        {"IST", "Asia/Kolkata"},        {"JST", "Asia/Tokyo"},      {"CTT", "Asia/Shanghai"},
        {"BST", "Asia/Dhaka"},          {"ECT", "Europe/Paris"},    {"AET", "Australia/Sydney"}};
    const auto zoneAt = [&](std::size_t index) {
        const std::string name = in.text(index);
        for (const auto& [abbreviation, place] : kAbbreviations)
            if (name == abbreviation)
                return findTimeZone(place).value_or(absl::UTCTimeZone());
        const bool isBare = name.starts_with('+') || name.starts_with('-') || name.starts_with("UTC");
        return (isBare ? std::nullopt : findTimeZone(name)).value_or(absl::UTCTimeZone());
    };
    const auto time = usualPattern().parse(in.text(0), zoneAt(1));
    return time ? Value::ofText(usualPattern().format(*time, zoneAt(2))) : Value();
}

Value clockInstant(const Arguments& in) {
    return Value::ofMillis(in.scope.now);
}

Millis localNow(const Arguments& in) {
    return localTimeOf(in.scope.now, in.scope.zone);
}

void bindWatermark(Expression& call) {
    if (call.arguments[0].type.attribute != TimeAttribute::Event)
        refuseAt(call.span, "CURRENT_WATERMARK needs the column that a WATERMARK is declared for, as it is.");
}

const CalendarUnit& unitOf(const Expression& call, std::size_t index) {
    const CalendarUnit* unit = findCalendarUnit(call.arguments[index].constant.text());
    if (!unit)
        refuseAt(call.span, "{} cannot count in {}. Use a unit from SECOND to YEAR.", call.name,
                 call.arguments[index].constant.text());
    return *unit;
}

Value moved(const Value& time, const DataType& type, std::int64_t amount, bool inMonths) {
    if (type.kind == TypeKind::Time)
        return inMonths ? time : Value::ofWhole(floorMod(time.integer() + amount % kMillisInDay, kMillisInDay));
    if (type.kind == TypeKind::Date)
        return Value::ofWhole(inMonths ? addMonths(time.integer() * kMillisInDay, amount) / kMillisInDay
                                       : time.integer() + amount / kMillisInDay);
    return inMonths ? withMillis(time, addMonths(time.millis(), amount))
                    : Value::ofWhole(time.whole() + Value::ofMillis(amount).whole());
}

Value plusInterval(const Arguments& in) {
    return moved(in[0], in.type(0), in.call.name[0] == '-' ? -in.integer(1) : in.integer(1),
                 in.type(1).kind == TypeKind::MonthInterval);
}

void swapSides(Expression& call) {
    std::swap(call.arguments[0], call.arguments[1]);
    retype(call, call.arguments[0].type);
}

Value scaleInterval(const Arguments& in) {
    return Value::ofWhole(wrapped(in[0].whole() * in[1].whole(),
                                  in.type(0).kind == TypeKind::MonthInterval ? TypeKind::Int : TypeKind::BigInt));
}

Value timestampAdd(const Arguments& in) {
    const CalendarUnit& unit = unitOf(in.call, 0);
    const auto amount = static_cast<std::int64_t>(
        wrapped(in[1].whole() * (unit.months + unit.millis), unit.months > 0 ? TypeKind::Int : TypeKind::BigInt));
    return moved(in[2], in.type(2), amount, unit.months > 0);
}

void bindTimestampAdd(Expression& call) {
    const CalendarUnit& unit = unitOf(call, 0);
    if (call.arguments[2].type.kind == TypeKind::Date && unit.months == 0 && unit.millis < kMillisInDay)
        castArgument(call, 2, {TypeKind::Timestamp, 6});
    retype(call, call.arguments[2].type);
}

Value timestampDiff(const Arguments& in) {
    const CalendarUnit& unit = unitOf(in.call, 0);
    const Millis from = localTimestamp(in[1], in.type(1), absl::UTCTimeZone()).millis();
    const Millis to = localTimestamp(in[2], in.type(2), absl::UTCTimeZone()).millis();
    // Flink counts milliseconds in whole seconds.
    if (unit.months == 0)
        return Value::ofWhole(
            wrapped(unit.millis == 1 ? (to - from) / 1000 * 1000 : (to - from) / unit.millis, TypeKind::Int));
    const Millis fromDate = startOf(dayAt(from));
    const Millis toDate = startOf(dayAt(to));
    const auto [early, late] = std::minmax(fromDate, toDate);
    std::int64_t months = absl::CivilMonth(dayAt(late)) - absl::CivilMonth(dayAt(early));
    months -= addMonths(early, months) > late ? 1 : 0;
    months *= fromDate <= toDate ? 1 : -1;
    months -= addMonths(fromDate, months) == toDate && to - toDate < from - fromDate ? 1 : 0;
    return Value::ofWhole(months / unit.months);
}

void bindTimestampDiff(Expression& call) {
    unitOf(call, 0);
    if (call.arguments[1].type.kind == TypeKind::Time || call.arguments[2].type.kind == TypeKind::Time)
        refuseArguments(call, "a unit and two dates or timestamps");
    if ((call.arguments[1].type.kind == TypeKind::TimestampLtz) !=
        (call.arguments[2].type.kind == TypeKind::TimestampLtz))
        refuseAt(call.span, "Flink cannot take the difference of {} and {}. CAST one of them to the other's type.",
                 describe(call.arguments[1].type), describe(call.arguments[2].type));
}

std::optional<std::int64_t> partOfDate(std::string_view unit, absl::CivilDay day) {
    const int isoWeekday = static_cast<int>(absl::GetWeekday(day)) + 1;
    const absl::CivilDay thursday = day + (4 - isoWeekday);
    const std::pair<std::string_view, std::int64_t> parts[] = {{"MILLENNIUM", (day.year() + 999) / 1000},
                                                               {"CENTURY", (day.year() + 99) / 100},
                                                               {"DECADE", day.year() / 10},
                                                               {"YEAR", day.year()},
                                                               {"ISOYEAR", thursday.year()},
                                                               {"QUARTER", (day.month() + 2) / 3},
                                                               {"MONTH", day.month()},
                                                               {"WEEK", (absl::GetYearDay(thursday) + 6) / 7},
                                                               {"DAY", day.day()},
                                                               {"DOY", absl::GetYearDay(day)},
                                                               {"DOW", daysSinceSunday(day) + 1},
                                                               {"ISODOW", isoWeekday}};
    for (const auto& [name, part] : parts)
        if (name == unit)
            return part;
    return std::nullopt;
}

std::optional<std::int64_t> partOfClock(std::string_view unit, Millis time, std::int64_t nanos) {
    const std::pair<std::string_view, std::int64_t> parts[] = {{"DAY", time / kMillisInDay},
                                                               {"HOUR", time / kMillisInHour % 24},
                                                               {"MINUTE", time / kMillisInMinute % 60},
                                                               {"SECOND", time / 1000 % 60},
                                                               {"MILLISECOND", time % 1000},
                                                               {"MICROSECOND", time % 1000 * 1000 + nanos / 1000},
                                                               {"NANOSECOND", time % 1000 * 1'000'000 + nanos},
                                                               {"EPOCH", time / 1000}};
    for (const auto& [name, part] : parts)
        if (name == unit)
            return part;
    return std::nullopt;
}

/// Flink rounds towards 1970, so it gives wrong parts of earlier times, and so does this.
std::optional<std::int64_t> partOfTime(std::string_view unit, const Value& time, const DataType& type,
                                       const absl::TimeZone& zone) {
    if (type.kind == TypeKind::MonthInterval)
        return unit == "YEAR"    ? time.integer() / 12
               : unit == "MONTH" ? std::optional(time.integer() % 12)
                                 : std::nullopt;
    if (type.kind == TypeKind::DayInterval || type.kind == TypeKind::Time)
        return partOfClock(unit, time.integer(), 0);
    const Value local = localTimestamp(time, type, zone);
    const auto part = partOfDate(unit, kFirstDay + local.millis() / kMillisInDay);
    return part ? part : partOfClock(unit, local.millis(), nanosOfSecond(local) % 1'000'000);
}

Value extract(const Arguments& in) {
    return Value::ofWhole(*partOfTime(in.text(0), in[1], in.type(1), in.scope.zone));
}

void bindExtract(Expression& call) {
    const std::string unit(call.arguments[0].constant.text());
    const DataType& type = call.arguments[1].type;
    if (!partOfTime(unit, Value::ofWhole(0), type, absl::UTCTimeZone()))
        refuseAt(call.span, "A value of the type {} has no {}.", describe(type), unit);
}

/// `HOUR(t)` is `EXTRACT(HOUR FROM t)`.
void bindAsExtract(Expression& call) {
    const std::string& name = call.name;
    const std::string unit = name == "DAYOFMONTH"  ? "DAY"
                             : name == "DAYOFWEEK" ? "DOW"
                             : name == "DAYOFYEAR" ? "DOY"
                                                   : name;
    call = bindCall("EXTRACT", {Expression::ofConstant(Value::ofText(unit), {TypeKind::Symbol}), call.arguments[0]},
                    call.span);
}

Millis roundLocalTime(Millis time, const CalendarUnit& unit, bool upwards) {
    if (unit.months == 0 && unit.millis <= kMillisInDay)
        return floorDiv(time + (upwards ? unit.millis - 1 : 0), unit.millis) * unit.millis;
    // From a week on, Flink looks only at the date.
    const absl::CivilDay day = kFirstDay + time / kMillisInDay;
    if (unit.months == 0)
        return startOf(day - daysSinceSunday(day) + (upwards && daysSinceSunday(day) > 0 ? 7 : 0));
    const absl::CivilMonth origin(unit.months > 120 ? 1 : 0, 1);
    const absl::CivilMonth first = origin + floorDiv(absl::CivilMonth(day) - origin, unit.months) * unit.months;
    const bool stays = day == absl::CivilDay(first) && (unit.months == 1 || (unit.months <= 12 && day.month() == 1));
    return startOf(absl::CivilDay(first + (upwards && !stays ? unit.months : 0)));
}

/// Flink keeps the offset that the zone has at the given time, even if it has another at the result.
Value roundTime(const Arguments& in) {
    const Millis local = localTimestamp(in[0], in.type(0), in.scope.zone).millis();
    const CalendarUnit& unit = unitOf(in.call, 1);
    const bool upwards = in.call.name != "FLOOR";
    const bool isPast = in.type(0).kind == TypeKind::Date ? unit.millis == kMillisInDay
                                                          : in.type(0).kind == TypeKind::Timestamp &&
                                                                unit.millis == 1 && in[0] != Value::ofMillis(local);
    const Millis rounded = roundLocalTime(local + (upwards && isPast ? 1 : 0), unit, upwards);
    if (in.type(0).isTimestamp())
        return Value::ofMillis(rounded - (local - in[0].millis()));
    return Value::ofWhole(in.type(0).kind == TypeKind::Date ? rounded / kMillisInDay : rounded);
}

constexpr ResultRule kInstant{TypeKind::TimestampLtz};
constexpr ResultRule kInstantOrNull{TypeKind::TimestampLtz, Nulls::Possible};

constexpr Function kTimeFunctions[] = {
    {"NOW,CURRENT_TIMESTAMP,CURRENT_ROW_TIMESTAMP", "", kInstant, clockInstant},
    {"PROCTIME", "", kInstant, clockInstant, [](Expression& call) { call.type.attribute = TimeAttribute::Processing; }},
    {"LOCALTIMESTAMP", "", {TypeKind::Timestamp}, [](const Arguments& in) { return Value::ofMillis(localNow(in)); }},
    {"CURRENT_DATE",
     "",
     {TypeKind::Date},
     [](const Arguments& in) { return Value::ofWhole(floorDiv(localNow(in), kMillisInDay)); }},
    {"CURRENT_TIME,LOCALTIME",
     "",
     {TypeKind::Time},
     [](const Arguments& in) { return Value::ofWhole(floorMod(localNow(in), kMillisInDay)); }},
    {"CURRENT_WATERMARK", "W", kSameOrNull,
     [](const Arguments& in) {
         return in.scope.watermark == kNoWatermark ? Value() : Value::ofMillis(in.scope.watermark);
     },
     bindWatermark},
    {"+,-", "wv", kSame, plusInterval},
    {"+", "vw", kSame, plusInterval, swapSides},
    {"+,-", "vv", kSame,
     [](const Arguments& in) { return Value::ofWhole(in[0].whole() + (in.call.name == "-" ? -1 : 1) * in[1].whole()); },
     [](Expression& call) { unifyArguments(call, 0); }},
    {"*", "vl", kSame, scaleInterval},
    {"*", "lv", kSame, scaleInterval, swapSides},
    {"TIMESTAMPADD", "ylw", kSame, timestampAdd, bindTimestampAdd},
    {"TIMESTAMPDIFF", "yww", kInt, timestampDiff, bindTimestampDiff},
    {"EXTRACT", "yw", kBigInt, extract, bindExtract},
    {"EXTRACT", "yv", kBigInt, extract, bindExtract},
    {"YEAR,QUARTER,MONTH,WEEK,DAYOFYEAR,DAYOFMONTH,DAYOFWEEK,HOUR,MINUTE,SECOND", "w", kBigInt, nullptr, bindAsExtract},
    {"FLOOR,CEIL,CEILING", "wy", kSame, roundTime, [](Expression& call) { unitOf(call, 1); }},
    {"DATE_FORMAT", "wt", kTextOrNull, formatTime, bindFormat},
    {"DATE_FORMAT", "tt", kTextOrNull, formatTime, preparePattern<kLenient, false>},
    {"FROM_UNIXTIME", "l[t", kTextOrNull,
     [](const Arguments& in) {
         return formatted(in, Value::ofMillis(static_cast<Millis>(in[0].whole() * 1000)), kLenient, in.scope.zone);
     },
     preparePattern<kLenient, false>},
    {"UNIX_TIMESTAMP", "[tt", kBigInt, unixTimestamp, preparePattern<kLenient, true>},
    {"TO_DATE", "t[t", {TypeKind::Date, Nulls::Possible}, toDate, preparePattern<kLenient, true>},
    {"TO_TIMESTAMP", "t[t", {TypeKind::Timestamp, Nulls::Possible}, toTimestamp, preparePattern<kStrict, true>},
    {"TO_TIMESTAMP_LTZ", "n[i", kInstantOrNull, numberToInstant},
    {"TO_TIMESTAMP_LTZ", "t[tt", kInstantOrNull, textToInstant, preparePattern<kStrict, true>},
    {"CONVERT_TZ", "ttt", kTextOrNull, convertZone},
};

} // namespace

Functions timeFunctions() {
    return kTimeFunctions;
}

} // namespace tidemark
