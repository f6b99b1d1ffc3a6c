#include "language/library/value_text.h"

#include "language/library/calendar.h"

#include <fmt/format.h>

#include <bit>
#include <charconv>
#include <cmath>

namespace tidemark {
namespace {

std::string timeOfDayText(Millis time) {
    time = time < 0 ? floorMod(time, kMillisInDay) : time;
    return fmt::format("{:02}:{:02}:{:02}", time / kMillisInHour % 100, time / kMillisInMinute % 60, time / 1000 % 60);
}

std::string dateText(absl::CivilDay day) {
    return fmt::format("{:04}-{:02}-{:02}", day.year(), day.month(), day.day());
}

std::string timestampText(const Value& time, int precision) {
    const Millis millis = time.millis();
    const std::string fraction = fmt::format(".{:09}", nanosOfSecond(time));
    return fmt::format("{} {}{}", dateText(dayAt(millis)), timeOfDayText(floorMod(millis, kMillisInDay)),
                       fraction.substr(0, precision > 0 ? static_cast<std::size_t>(precision) + 1 : 0));
}

std::string intervalText(std::int64_t length, TypeKind kind) {
    const char sign = length < 0 ? '-' : '+';
    length = std::abs(length);
    if (kind == TypeKind::MonthInterval)
        return fmt::format("{}{}-{:02}", sign, length / 12, length % 12);
    return fmt::format("{}{} {}.{:03}", sign, length / kMillisInDay, timeOfDayText(length % kMillisInDay),
                       length % 1000);
}

std::string collectionText(const Values& parts, const DataType& type, const absl::TimeZone& zone) {
    const bool hasKeys = type.kind == TypeKind::Map || type.kind == TypeKind::Multiset;
    std::string text;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const bool isEntryValue = hasKeys && i % 2 == 1;
        text += isEntryValue ? "=" : i > 0 ? ", " : "";
        text += parts[i].isNull() ? "NULL" : textOf(parts[i], partType(type, i), zone);
    }
    return hasKeys ? '{' + text + '}' : type.kind == TypeKind::Row ? '(' + text + ')' : '[' + text + ']';
}

} // namespace

std::string textOf(const Value& value, const DataType& type, const absl::TimeZone& zone) {
    if (type.isText() || type.kind == TypeKind::Symbol)
        return std::string(value.text());
    if (type.isInteger() || type.kind == TypeKind::Decimal)
        return plainText({value.whole(), type.scale});
    switch (type.kind) {
    case TypeKind::Boolean:
        return value.isTrue() ? "TRUE" : "FALSE";
    case TypeKind::Float:
    case TypeKind::Double:
        return javaText(value.real(), type.kind == TypeKind::Float);
    case TypeKind::Bytes:
        return encodeUtf8(decodeUtf8(value.text()));
    case TypeKind::Date:
        return dateText(kFirstDay + value.integer());
    case TypeKind::Time:
        return timeOfDayText(value.integer());
    case TypeKind::Timestamp:
    case TypeKind::TimestampLtz:
        return timestampText(localTimestamp(value, type, zone), type.precision);
    case TypeKind::DayInterval:
    case TypeKind::MonthInterval:
        return intervalText(value.integer(), type.kind);
    default:
        return collectionText(value.list(), type, zone);
    }
}

Decimal shortestDecimal(double number, bool isFloat) {
    // Of a whole number that fits a long, Java 17 keeps every digit that its binary exponent could tell apart.
    if (const int spareBits = std::ilogb(number == 0 ? 1 : number) - (isFloat ? 25 : 54);
        spareBits >= -1 && std::abs(number) < 0x1p63) {
        const int dropped = std::max(spareBits, 0) * 3 / 10;
        Decimal decimal{fitDecimal({static_cast<Int128>(number), dropped}, {TypeKind::Decimal, kMostDigits}).whole(),
                        -dropped};
        while (decimal.digits % 10 == 0)
            decimal = {decimal.digits / 10, decimal.scale - 1};
        return decimal;
    }
    std::array<char, 32> room{};
    const auto scientific = std::chars_format::scientific;
    const char* end = isFloat ? std::to_chars(room.begin(), room.end(), static_cast<float>(number), scientific).ptr
                              : std::to_chars(room.begin(), room.end(), number, scientific).ptr;
    Decimal decimal{0, -1};
    const char* letter = room.data();
    for (; letter != end && *letter != 'e'; ++letter)
        if (*letter >= '0')
            decimal = {decimal.digits * 10 + (*letter - '0'), decimal.scale + 1};
    return {number < 0 ? -decimal.digits : decimal.digits, decimal.scale - std::atoi(letter + 1)};
}

std::string javaText(double number, bool isFloat) {
    if (!std::isfinite(number))
        return std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
    if (std::signbit(number))
        return '-' + javaText(-number, isFloat);
    const Decimal decimal = shortestDecimal(number, isFloat);
    const std::string digits = fmt::format("{}", decimal.digits);
    const int exponent = static_cast<int>(digits.size()) - 1 - decimal.scale;
    if (exponent < -3 || exponent >= 7)
        return fmt::format("{}.{}E{}", digits[0], digits.size() > 1 ? digits.substr(1) : "0", exponent);
    return plainText(decimal.scale > 0 ? decimal : Decimal{decimal.digits * powerOfTen(1 - decimal.scale), 1});
}

std::optional<double> parseJavaReal(std::string_view text) {
    text = javaTrimmed(text);
    const double sign = text.starts_with('-') ? -1 : 1;
    text.remove_prefix(text.starts_with('-') || text.starts_with('+') ? 1 : 0);
    if (text == "NaN" || text == "Infinity")
        return text == "NaN" ? std::nan("") : sign * HUGE_VAL;
    if (text.find_last_of("dDfF") == text.size() - 1 && !text.empty())
        text.remove_suffix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (text.empty() || text.find_first_of("0123456789.") != 0 || end != text.data() + text.size())
        return std::nullopt;
    if (error == std::errc::result_out_of_range)
        number = text.find('-') == std::string_view::npos ? HUGE_VAL : 0;
    return sign * number;
}

std::string_view javaTrimmed(std::string_view text) {
    while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ')
        text.remove_prefix(1);
    while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ')
        text.remove_suffix(1);
    return text;
}

std::u32string decodeUtf8(std::string_view text) {
    std::u32string characters;
    characters.reserve(text.size());
    for (std::size_t i = 0; i < text.size();) {
        const auto lead = static_cast<unsigned char>(text[i++]);
        const int length = std::countl_one(lead);
        char32_t character = lead & (0x7FU >> length);
        int missing = length >= 2 && length <= 4 ? length - 1 : -length;
        for (; missing > 0 && i < text.size() && (text[i] & 0xC0) == 0x80; --missing)
            character = character << 6 | (static_cast<char32_t>(text[i++]) & 0x3F);
        characters += missing == 0 ? character : U'\uFFFD';
    }
    return characters;
}

std::string encodeUtf8(std::u32string_view characters) {
    std::string text;
    for (const char32_t character : characters) {
        const int more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
        text += static_cast<char>(more == 0 ? character : (0xFF80U >> more) | character >> (6 * more));
        for (int i = more - 1; i >= 0; --i)
            text += static_cast<char>(0x80 | (character >> (6 * i) & 0x3F));
    }
    return text;
}

} // namespace tidemark
