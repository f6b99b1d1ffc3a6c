#include "language/function_table.h"
#include "language/library/calendar.h"
#include "language/library/value_text.h"

#include <re2/re2.h>

#include <cmath>

namespace tidemark {
namespace {

/// The units that `TO` can span, with what stands before each in the text.
constexpr std::pair<std::string_view, std::string_view> kIntervalFields[] = {
    {"YEAR", ""}, {"MONTH", "-"}, {"DAY", ""}, {"HOUR", " "}, {"MINUTE", ":"}, {"SECOND", ":"}};

/// Reads the fields after the first, and takes them off the text.
std::optional<std::int64_t> readLaterFields(re2::StringPiece& text, std::string_view unit, std::string_view lastUnit) {
    static const RE2 kField(R"(([-: ])(\d\d?))");
    const auto placeOf = [](std::string_view name) {
        return std::ranges::find(kIntervalFields, name, &std::pair<std::string_view, std::string_view>::first);
    };
    const auto* field = placeOf(unit);
    const auto* last = placeOf(lastUnit);
    if (last == std::end(kIntervalFields) || field >= last)
        return std::nullopt;
    std::int64_t length = 0;
    for (; field != last; ++field) {
        const CalendarUnit& larger = *findCalendarUnit(field[0].first);
        const CalendarUnit& smaller = *findCalendarUnit(field[1].first);
        std::string separator;
        std::int64_t amount = 0;
        if (!RE2::Consume(&text, kField, &separator, &amount) || separator != field[1].second)
            return std::nullopt;
        amount *= smaller.months + smaller.millis;
        if (amount >= larger.months + larger.millis)
            return std::nullopt;
        length += amount;
    }
    return length;
}

} // namespace

Expression numberLiteral(std::string_view text, Span span) {
    if (text.find_first_of("eE") != std::string_view::npos) {
        const auto number = parseJavaReal(text);
        if (!number || !std::isfinite(*number))
            refuseAt(span, "The number {} is too large for a DOUBLE.", text);
        return Expression::ofConstant(Value::ofReal(*number), {TypeKind::Double}, span);
    }
    const std::size_t point = text.find('.');
    const int scale = point == std::string_view::npos ? 0 : static_cast<int>(text.size() - point - 1);
    const auto number =
        scale > kMostDigits ? std::nullopt : parseDecimal(text, {TypeKind::Decimal, kMostDigits, scale});
    if (!number || number->isNull() || number->whole() != number->integer())
        refuseAt(span, "This number has too many digits. Write CAST('{}' AS DECIMAL(38, {})), or give it an exponent.",
                 text, scale);
    for (const TypeKind kind : {TypeKind::Int, TypeKind::BigInt})
        if (scale == 0 && wrapped(number->whole(), kind) == number->whole())
            return Expression::ofConstant(*number, {kind}, span);
    const auto digits =
        std::ranges::count_if(plainText({number->whole(), scale}), [](char each) { return each >= '0'; });
    return Expression::ofConstant(*number, {TypeKind::Decimal, std::min(static_cast<int>(digits), kMostDigits), scale},
                                  span);
}

Expression textLiteral(std::string_view text, Span span) {
    const auto length = static_cast<int>(decodeUtf8(text).size());
    return Expression::ofConstant(Value::ofText(text), {TypeKind::Char, length}, span);
}

Expression timeLiteral(TypeKind kind, std::string_view text, Span span) {
    const std::size_t point = text.find('.');
    const int precision = point == std::string_view::npos ? 0 : static_cast<int>(text.size() - point - 1);
    std::optional<Value> value;
    std::string_view example = "TIMESTAMP '2026-03-14 09:30:00'";
    if (kind == TypeKind::Date) {
        example = "DATE '2026-03-14'";
        if (std::ranges::count(text, '-') == 2 && text.find(':') == std::string_view::npos)
            value = parseDate(text);
    } else if (kind == TypeKind::Time) {
        example = "TIME '09:30:00'";
        value = parseTimeOfDay(text);
        if (value && value->whole() >= kMillisInDay)
            value.reset();
    } else if (parseDate(text)) {
        value = parseTimestamp(text);
    }
    if (!value)
        refuseAt(span, "Flink cannot read '{}' here. Write it as in {}.", text, example);
    return Expression::ofConstant(*value, {kind, kind == TypeKind::Time ? 0 : precision}, span);
}

Expression intervalLiteral(std::string_view text, std::string_view unit, std::optional<int> digits,
                           std::string_view lastUnit, Span span) {
    static const RE2 kFirstField(R"(\s*([+-]?)(\d{1,10}))");
    static const RE2 kFraction(R"(\.(\d{0,3})\d*)");
    const CalendarUnit* first = findCalendarUnit(unit);
    if (!first || first->millis == 1 || first->months > 12)
        refuseAt(span,
                 "Flink has no interval of the unit {}. Use a unit from SECOND to YEAR, as in INTERVAL '0.5' SECOND.",
                 unit);
    re2::StringPiece rest(text.data(), text.size());
    std::string sign;
    std::int64_t amount = 0;
    std::optional<std::int64_t> more;
    if (RE2::Consume(&rest, kFirstField, &sign, &amount))
        more = lastUnit.empty() ? 0 : readLaterFields(rest, unit, lastUnit);
    if (std::string fraction;
        more && (unit == "SECOND" || lastUnit == "SECOND") && RE2::Consume(&rest, kFraction, &fraction))
        *more += std::stoi((fraction + "000").substr(0, 3));
    if (!more || !javaTrimmed({rest.data(), rest.size()}).empty())
        refuseAt(span,
                 "'{}' is not an interval of {}{}{}. Write it as in INTERVAL '5' MINUTE, INTERVAL '1.5' SECOND or "
                 "INTERVAL '1:30' HOUR TO MINUTE.",
                 text, unit, lastUnit.empty() ? "" : " TO ", lastUnit);
    if (const auto needed = std::ssize(std::to_string(amount)); needed > digits.value_or(2)) {
        const std::string mended =
            fmt::format("INTERVAL '{}' {}({}){}{}", text, unit, needed, lastUnit.empty() ? "" : " TO ", lastUnit);
        throw ScriptError{span,
                          fmt::format("This interval may have {} digits, and {} has more. Say how many it needs: {}.",
                                      digits.value_or(2), amount, mended),
                          TextEdit{span, mended}};
    }
    // Flink 2.1 takes a week in a literal for an hour, and a quarter for a month.
    const CalendarUnit& counted = *findCalendarUnit(unit == "WEEK" ? "HOUR" : unit == "QUARTER" ? "MONTH" : unit);
    const std::int64_t length = amount * (counted.months + counted.millis) + *more;
    return Expression::ofConstant(Value::ofWhole(sign == "-" ? -length : length),
                                  {first->months > 0 ? TypeKind::MonthInterval : TypeKind::DayInterval}, span);
}

} // namespace tidemark
