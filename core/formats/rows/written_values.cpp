#include "formats/rows/written_values.h"

#include "formats/output/escaping.h"
#include "language/library/calendar.h"
#include "language/library/value_text.h"
#include "language/local_time.h"
#include "model/text.h"
#include "values/time_reader.h"

#include <absl/strings/escaping.h>

#include <charconv>
#include <cmath>

namespace tidemark {
namespace {

constexpr std::int64_t kNanosInMilli = 1'000'000;
constexpr std::int64_t kNanosInSecond = 1000 * kNanosInMilli;

bool isDigitAt(std::string_view text, std::size_t at = 0) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

bool takeChar(std::string_view& text, char wanted) {
    const bool isThere = text.starts_with(wanted);
    text.remove_prefix(isThere ? 1 : 0);
    return isThere;
}

/// Negative unless the text starts with so many digits.
int takeDigits(std::string_view& text, std::size_t count) {
    int number = 0;
    for (std::size_t at = 0; at < count; ++at) {
        if (!isDigitAt(text, at))
            return -1;
        number = number * 10 + (text[at] - '0');
    }
    text.remove_prefix(count);
    return number;
}

// Numbers

std::optional<Value> readWhole(std::string_view text, TypeKind kind) {
    if (text.starts_with('+') && isDigitAt(text, 1))
        text.remove_prefix(1);
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    using enum TypeKind;
    const int bits = kind == TinyInt ? 7 : kind == SmallInt ? 15 : kind == Int || kind == MonthInterval ? 31 : 63;
    if (error != std::errc() || end != text.end() || (number >> bits != 0 && number >> bits != -1))
        return std::nullopt;
    return Value::ofWhole(number);
}

std::optional<Value> readReal(std::string_view text, TypeKind kind) {
    const std::optional<double> number = parseJavaReal(text);
    if (!number)
        return std::nullopt;
    return Value::ofReal(kind == TypeKind::Float ? static_cast<double>(static_cast<float>(*number)) : *number);
}

// Times

/// In days. Unless it is strict, the 31st of a shorter month is that month's last day.
std::optional<std::int64_t> takeDate(std::string_view& text, bool isStrict) {
    const int year = takeDigits(text, 4);
    const int month = takeChar(text, '-') ? takeDigits(text, 2) : -1;
    const int day = takeChar(text, '-') ? takeDigits(text, 2) : -1;
    if (year < 0 || month < 1 || month > 12 || day < 1 || day > 31)
        return std::nullopt;
    std::chrono::year_month_day date = std::chrono::year(year) / month / day;
    if (!date.ok() && isStrict)
        return std::nullopt;
    if (!date.ok())
        date = std::chrono::year(year) / month / std::chrono::last;
    return std::chrono::sys_days(date).time_since_epoch().count();
}

/// In nanoseconds. Unless it is strict, it may be 24:00:00.
std::optional<std::int64_t> takeTimeOfDay(std::string_view& text, bool needsSeconds, bool isStrict) {
    const int hour = takeDigits(text, 2);
    const int minute = takeChar(text, ':') ? takeDigits(text, 2) : -1;
    const bool hasSeconds = takeChar(text, ':');
    const int second = hasSeconds ? takeDigits(text, 2) : needsSeconds ? -1 : 0;
    if (hour < 0 || minute < 0 || minute > 59 || second < 0 || second > 59)
        return std::nullopt;
    std::int64_t nanos = ((hour * 60 + minute) * 60 + second) * kNanosInSecond;
    if (hasSeconds && takeChar(text, '.')) {
        for (std::int64_t unit = kNanosInSecond / 10; unit > 0 && isDigitAt(text); unit /= 10)
            nanos += takeDigits(text, 1) * unit;
    }
    if (nanos >= kMillisInDay * kNanosInMilli + (isStrict ? 0 : 1))
        return std::nullopt;
    return nanos;
}

std::optional<Value> readTimestamp(std::string_view text, bool isInstant, TimeStandard standard) {
    const bool isIso = standard == TimeStandard::Iso;
    // Only this one of Flink's four patterns is a predefined one of Java.
    const bool isStrict = isIso && !isInstant;
    const std::optional<std::int64_t> days = takeDate(text, isStrict);
    if (!days || !(takeChar(text, isIso ? 'T' : ' ') || (isStrict && takeChar(text, 't'))))
        return std::nullopt;
    const std::optional<std::int64_t> nanos = takeTimeOfDay(text, !isIso, isStrict);
    if (!nanos || text != (isInstant ? "Z" : ""))
        return std::nullopt;
    return Value::ofWhole(Int128{*days} * kMillisInDay * kNanosInMilli + *nanos);
}

std::optional<Value> readTruth(std::string_view text) {
    constexpr auto kWords =
        std::to_array<std::string_view>({"false", "true", "0", "1", "no", "yes", "f", "t", "n", "y"});
    const auto* word = std::ranges::find(kWords, lowerCase(trimmed(text)));
    return word == kWords.end() ? std::nullopt : std::optional(Value::ofWhole((word - kWords.begin()) % 2));
}

std::optional<Value> readBase64(std::string_view text) {
    std::string bytes;
    if (text.size() % 4 != 0 || !absl::Base64Unescape({text.data(), text.size()}, &bytes))
        return std::nullopt;
    return Value::ofText(bytes);
}

} // namespace

std::optional<Value> readWritten(std::string_view text, const DataType& type, TimeStandard standard) {
    switch (type.kind) {
    case TypeKind::Char:
    case TypeKind::Varchar:
        return Value::ofText(std::string(text));
    case TypeKind::Boolean:
        return Value::ofBoolean(lowerCase(javaTrimmed(text)) == "true");
    case TypeKind::Float:
    case TypeKind::Double:
        return readReal(javaTrimmed(text), type.kind);
    case TypeKind::Decimal:
        return parseDecimal(javaTrimmed(text), type);
    case TypeKind::Bytes:
        return readBase64(javaTrimmed(text));
    case TypeKind::Date: {
        const std::optional<std::int64_t> days = takeDate(text, true);
        return days && text.empty() ? std::optional(Value::ofWhole(*days)) : std::nullopt;
    }
    case TypeKind::Time: {
        const std::optional<std::int64_t> nanos = takeTimeOfDay(text, true, false);
        return nanos && text.empty() ? std::optional(Value::ofWhole(*nanos / kNanosInSecond * 1000 % kMillisInDay))
                                     : std::nullopt;
    }
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
        return readTimestamp(text, type.kind == TypeKind::TimestampLtz, standard);
    default:
        return type.parts.empty() ? readWhole(javaTrimmed(text), type.kind) : std::nullopt;
    }
}

std::optional<std::int64_t> readIsoTimeOfDay(std::string_view text) {
    const std::optional<std::int64_t> nanos = takeTimeOfDay(text, false, true);
    return nanos && text.empty() ? std::optional(*nanos / kNanosInMilli) : std::nullopt;
}

std::optional<Value> wholePartOf(std::string_view number, TypeKind kind) {
    const std::optional<double> real = parseNumber(number);
    const auto asWhole = [&](double whole) { return readWhole(fmt::format("{:.0f}", whole), kind); };
    return real && asWhole(std::floor(*real)) && asWhole(std::ceil(*real)) ? asWhole(std::trunc(*real)) : std::nullopt;
}

std::string respelledFraction(std::string_view number, bool isDecimal) {
    std::string digits(number.substr(0, number.find_first_of("eE")));
    const std::optional<Value> power =
        readWhole(number.substr(std::min(digits.size() + 1, number.size())), TypeKind::Int);
    if (!isDecimal)
        return javaText(parseJavaReal(number).value_or(0));
    // The number is `digits` × 10 ^ `exponent`, with no zero at either end.
    const std::size_t point = std::min(digits.find('.'), digits.size());
    digits.erase(point, 1).erase(digits.find_last_not_of('0') + 1);
    const std::int64_t exponent =
        (power ? power->integer() : 0) + static_cast<std::int64_t>(point) - std::ssize(digits);
    digits.erase(0, digits.find_first_not_of("-0"));
    if (digits.empty())
        return "0";
    const std::int64_t whole = std::ssize(digits) + exponent;
    if (exponent > 0 || whole < -5)
        digits = fmt::format("{}{}{}E{:+}", digits.front(), digits.size() > 1 ? "." : "", digits.substr(1), whole - 1);
    else if (whole <= 0)
        digits.insert(0, "0." + std::string(static_cast<std::size_t>(-whole), '0'));
    else if (exponent < 0)
        digits.insert(digits.begin() + whole, '.');
    return (number.starts_with('-') ? "-" : "") + digits;
}

void cutToMillis(Value& value, const DataType& type) {
    if (type.isTimestamp() && type.precision <= 3 && !value.isNull())
        value = Value::ofMillis(value.millis());
}

std::string describeMisfit(std::string_view column, std::string_view text, const DataType& type) {
    DataType plain = type;
    plain.isNullable = true;
    plain.attribute = TimeAttribute::None;
    return fmt::format("the column `{}` is of the type {}, which {} does not fit", column, describe(plain),
                       quotedExcerpt(text));
}

LooseValues::LooseValues(FieldSettings fields, const absl::TimeZone& zone) : m_fields(std::move(fields)), m_zone(zone) {
    if (!m_fields.timezone.empty())
        absl::LoadTimeZone(m_fields.timezone, &m_zone);
}

std::optional<Value> LooseValues::readTime(const FieldValue& value, bool isInstant, DateOrder order) const {
    for (const TimeStandard standard : {TimeStandard::Sql, TimeStandard::Iso}) {
        if (std::optional<Value> instant = readTimestamp(value.text, true, standard))
            return instant;
        if (const std::optional<Value> local = readTimestamp(value.text, false, standard)) {
            const Millis shift = isInstant ? instantOf(local->millis(), m_zone) - local->millis() : 0;
            return Value::ofWhole(local->whole() + Int128{shift} * kNanosInMilli);
        }
    }
    TimeReader times = TimeReader::forArrival({.timeFormat = m_fields.timeFormat,
                                               .timezone = isInstant ? m_zone.name() : "",
                                               .arrivalUnit = m_fields.timeUnit});
    times.survey(value);
    const Timestamp time = times.read(value, order);
    return isFinite(time) ? std::optional(Value::ofWhole(Int128{toMicros(time)} * 1000)) : std::nullopt;
}

std::optional<Value> LooseValues::read(const FieldValue& value, const DataType& type, DateOrder order) const {
    if (type.isTimestamp())
        return readTime(value, type.kind == TypeKind::TimestampLtz, order);
    if (type.kind == TypeKind::Bytes)
        return Value::ofText(unspellBytes(value.text));
    if (type.kind == TypeKind::Boolean)
        return readTruth(value.text);
    if (const auto time = type.kind == TypeKind::Time ? readIsoTimeOfDay(value.text) : std::nullopt)
        return Value::ofWhole(*time);
    std::string scratch;
    const std::string_view text = type.isNumber() ? value.plainText(scratch) : value.text;
    if (std::optional<Value> exact = readWritten(text, type, TimeStandard::Sql))
        return exact;
    if (type.isInteger() && value.toNumber())
        return wholePartOf(text, type.kind);
    // Avro keeps a date or a time as a number, and a script may read it as either.
    if (type.kind == TypeKind::Date || type.kind == TypeKind::Time) {
        if (std::optional<Value> count = text.size() < 8 ? readWhole(text, TypeKind::Int) : std::nullopt)
            return count;
    }
    const bool takesTime = type.kind == TypeKind::Date || type.kind == TypeKind::BigInt;
    const std::optional<Value> time = takesTime ? readTime(value, false, order) : std::nullopt;
    if (!time)
        return std::nullopt;
    return Value::ofWhole(type.kind == TypeKind::Date ? floorDiv(time->millis(), kMillisInDay) : time->millis());
}

} // namespace tidemark
