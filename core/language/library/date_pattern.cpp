#include "language/library/date_pattern.h"

#include "language/function_table.h"
#include "model/text.h"

#include <absl/strings/ascii.h>

namespace tidemark {
namespace {

using DateField = DatePattern::Field;

constexpr std::array<std::string_view, 12> kMonthNames = {"January",   "February", "March",    "April",
                                                          "May",       "June",     "July",     "August",
                                                          "September", "October",  "November", "December"};
constexpr std::array<std::string_view, 7> kDayNames = {"Sunday",   "Monday", "Tuesday", "Wednesday",
                                                       "Thursday", "Friday", "Saturday"};
constexpr std::array<std::string_view, 2> kHalfDayNames = {"AM", "PM"};

bool isOneOf(char letter, std::string_view letters) {
    return letters.find(letter) != std::string_view::npos;
}

bool isNumeric(const DateField& field) {
    return isOneOf(field.letter, "yuYdDHhkKmsSnw") || (isOneOf(field.letter, "MLQqec") && field.width < 3);
}

std::int64_t numberOfField(char letter, absl::CivilSecond time, std::int64_t nanos, bool isLenient) {
    const absl::CivilDay day(time);
    const int weekday = daysSinceSunday(day);
    const absl::CivilDay saturday = day + (6 - weekday);
    const std::pair<std::string_view, std::int64_t> numbers[] = {{"y", time.year()},
                                                                 {"u", isLenient ? (weekday + 6) % 7 + 1 : time.year()},
                                                                 {"Y", saturday.year()},
                                                                 {"w", (absl::GetYearDay(saturday) + 6) / 7},
                                                                 {"ML", time.month()},
                                                                 {"Qq", (time.month() + 2) / 3},
                                                                 {"d", time.day()},
                                                                 {"D", absl::GetYearDay(day)},
                                                                 {"ec", weekday + 1},
                                                                 {"H", time.hour()},
                                                                 {"k", (time.hour() + 23) % 24 + 1},
                                                                 {"K", time.hour() % 12},
                                                                 {"h", (time.hour() + 11) % 12 + 1},
                                                                 {"m", time.minute()},
                                                                 {"s", time.second()},
                                                                 {"S", nanos / 1'000'000},
                                                                 {"n", nanos}};
    return std::ranges::find_if(numbers, [&](const auto& each) { return isOneOf(letter, each.first); })->second;
}

std::string offsetText(const DateField& field, int seconds) {
    if (seconds == 0 && field.letter == 'X')
        return "Z";
    const std::string hours = fmt::format("{}{:02}", seconds < 0 ? '-' : '+', std::abs(seconds) / 3600);
    const std::size_t width = field.letter == 'Z' ? 2 : field.width;
    return width == 1 ? hours : fmt::format("{}{}{:02}", hours, width > 2 ? ":" : "", std::abs(seconds) / 60 % 60);
}

std::string fieldText(const DateField& field, const absl::TimeZone::CivilInfo& time, std::int64_t nanos,
                      bool isLenient) {
    if (field.letter == 'S' && !isLenient)
        return fmt::format("{:09}", nanos).substr(0, field.width);
    if (isNumeric(field)) {
        const std::int64_t number = numberOfField(field.letter, time.cs, nanos, isLenient);
        return fmt::format("{:0{}}", isOneOf(field.letter, "yuY") && field.width == 2 ? number % 100 : number,
                           field.width);
    }
    const std::size_t length = field.width < 4 ? 3 : field.width == 5 && !isLenient ? 1 : std::string_view::npos;
    if (isOneOf(field.letter, "ML"))
        return std::string(kMonthNames.at(static_cast<std::size_t>(time.cs.month() - 1)).substr(0, length));
    if (isOneOf(field.letter, "Eec"))
        return std::string(
            kDayNames.at(static_cast<std::size_t>(daysSinceSunday(absl::CivilDay(time.cs)))).substr(0, length));
    if (isOneOf(field.letter, "Qq"))
        return fmt::format("Q{}", (time.cs.month() + 2) / 3);
    if (field.letter == 'a')
        return std::string(kHalfDayNames.at(time.cs.hour() < 12 ? 0 : 1));
    if (!isOneOf(field.letter, "XxZzVO"))
        return field.literal;
    if (!isLenient)
        failJob("DATE_FORMAT cannot show a time zone, which the letter {} of its pattern asks for. Put the letter in "
                "quotes, or leave it out.",
                field.letter);
    return field.letter == 'z' ? time.zone_abbr : offsetText(field, time.offset);
}

/// Takes a pattern's fields off the start of a text.
class DateReader {
public:
    DateReader(std::string_view text, bool isLenient) : m_rest(text), m_isLenient(isLenient) {}

    /// Reads up to the bracket that closes these fields. An optional part that does not fit is left out.
    bool read(std::span<const DateField>& fields) {
        bool isRead = true;
        while (!fields.empty() && fields[0].letter != ']') {
            const DateField& field = fields[0];
            fields = fields.subspan(1);
            if (field.letter != '[') {
                isRead = isRead && readField(field, fields);
                continue;
            }
            if (DateReader trial = *this; trial.read(fields))
                *this = trial;
            fields = fields.subspan(fields.empty() ? 0 : 1);
        }
        return isRead;
    }

    std::optional<Value> time(const absl::TimeZone& zone) const {
        std::int64_t hour = get('H', get('k', 24) % 24);
        if (!has('H') && (has('h') || has('K')) && (m_isLenient || has('a')))
            hour = get('K', get('h', 0) == 12 ? 0 : get('h', 0)) + 12 * get('a', 0);
        const Millis clock = hour * kMillisInHour + get('m', 0) * kMillisInMinute + get('s', 0) * 1000;
        const std::int64_t year = get('y', m_isLenient ? 1970 : get('u', 1970));
        const std::int64_t month = get('M', 1);
        const std::int64_t day = get('d', m_isLenient || has('y') ? get('D', 1) : 1);
        Millis date = startOf(absl::CivilDay(year, month, day));
        if (m_isLenient) {
            // `Y` is the year of a week, and makes Java overlook the month and the day.
            if (const absl::CivilDay newYear(get('Y', 0)); has('Y'))
                date = startOf(newYear - daysSinceSunday(newYear));
            const Millis local = date + clock + get('S', 0);
            return Value::ofMillis(has('X') ? local - get('X', 0) : lenientInstant(local, zone));
        }
        if (!m_rest.empty() || month < 1 || month > 12 || day < 1 || get('d', 1) > 31 || get('h', 1) > 12 ||
            get('m', 0) > 59 || get('s', 0) > 59 || clock > kMillisInDay)
            return std::nullopt;
        if (has('d'))
            date = addMonths(startOf(absl::CivilDay(year, 1, day)), month - 1);
        return Value::ofWhole(Value::ofMillis(date + clock).whole() + get('S', get('n', 0)));
    }

private:
    /// Of an hour that comes twice, `SimpleDateFormat` takes the second.
    static Millis lenientInstant(Millis local, const absl::TimeZone& zone) {
        return std::max(instantOf(local, zone), timerInstantOf(local, zone));
    }

    bool has(char letter) const { return m_numbers.at(static_cast<std::size_t>(letter - 'A')).has_value(); }
    std::int64_t get(char letter, std::int64_t usual) const {
        return m_numbers.at(static_cast<std::size_t>(letter - 'A')).value_or(usual);
    }
    bool set(char letter, std::int64_t number) {
        m_numbers.at(static_cast<std::size_t>((letter == 'L' ? 'M' : letter) - 'A')) = number;
        return true;
    }

    bool skip(std::string_view wanted) {
        const bool isThere = m_rest.starts_with(wanted);
        m_rest.remove_prefix(isThere ? wanted.size() : 0);
        return isThere;
    }

    std::size_t digitsAhead() const { return std::min(m_rest.find_first_not_of("0123456789"), m_rest.size()); }

    std::int64_t takeDigits(std::size_t count) {
        std::int64_t number = 0;
        for (const char digit : m_rest.substr(0, count))
            number = number * 10 + (digit - '0');
        m_rest.remove_prefix(count);
        return number;
    }

    bool readField(const DateField& field, std::span<const DateField> later) {
        if (field.letter == 0)
            return skip(field.literal);
        while (m_isLenient && skip(" ")) {
        }
        if (isNumeric(field))
            return readNumber(field, later);
        if (isOneOf(field.letter, "XxZ"))
            return readOffset(field);
        if (isOneOf(field.letter, "ML"))
            return readName(field, kMonthNames, 1);
        return field.letter == 'a' ? readName(field, kHalfDayNames, 0) : readName(field, kDayNames, 0);
    }

    bool readNumber(const DateField& field, std::span<const DateField> later) {
        constexpr std::size_t kLongest = 9;
        const bool abuts = !later.empty() && isNumeric(later[0]);
        const bool isFixed = m_isLenient ? abuts : field.width > 1 || field.letter == 'S';
        const std::size_t count = std::min(digitsAhead(), isFixed ? field.width : kLongest);
        if (count < (m_isLenient ? 1 : field.width) || count > kLongest)
            return false;
        std::int64_t number = takeDigits(count);
        if (isOneOf(field.letter, "yuY") && field.width <= 2 && count == 2)
            number += m_isLenient && number > 46 ? 1900 : 2000;
        if (field.letter == 'S' && !m_isLenient)
            number *= static_cast<std::int64_t>(powerOfTen(static_cast<int>(kLongest - count)));
        return set(field.letter, number);
    }

    bool readOffset(const DateField& field) {
        if (field.letter == 'X' && skip("Z"))
            return set('X', 0);
        const int sign = skip("+") ? 1 : skip("-") ? -1 : 0;
        if (sign == 0 || digitsAhead() < 2)
            return false;
        const Millis hours = takeDigits(2) * kMillisInHour;
        if (field.letter != 'Z' && field.width > 2 && !skip(":"))
            return false;
        if (digitsAhead() < 2)
            return field.letter != 'Z' && field.width == 1 && set('X', sign * hours);
        return set('X', sign * (hours + takeDigits(2) * kMillisInMinute));
    }

    bool readName(const DateField& field, std::span<const std::string_view> names, int first) {
        for (std::size_t i = 0; i < 2 * names.size(); ++i) {
            const bool isShort = i >= names.size();
            const std::string_view name = names[i % names.size()].substr(0, isShort ? 3 : std::string_view::npos);
            const std::string_view written = m_rest.substr(0, name.size());
            if (m_isLenient ? lowerCase(written) == lowerCase(name) : written == name && isShort == (field.width < 4))
                return skip(written) && set(field.letter, first + static_cast<int>(i % names.size()));
        }
        return false;
    }

    std::string_view m_rest;
    bool m_isLenient;
    std::array<std::optional<std::int64_t>, 'z' - 'A' + 1> m_numbers;
};

} // namespace

DatePattern::DatePattern(std::string_view pattern, Dialect dialect) : m_isLenient(dialect == Dialect::Lenient) {
    const std::string_view known = m_isLenient ? "GyYMLwWDdFEuaHkKhmsSzZX" : "GuyDMLdgQqYwWEecFaBhKkHmsSAnNVvzOXxZp";
    bool isQuoted = false;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        const char letter = pattern[i];
        if (pattern.substr(i).starts_with("''")) {
            m_fields.push_back({.literal = std::string(1, pattern[++i])});
        } else if (letter == '\'') {
            isQuoted = !isQuoted;
        } else if (!isQuoted && absl::ascii_isalpha(static_cast<unsigned char>(letter))) {
            const std::size_t width = std::min(pattern.find_first_not_of(letter, i), pattern.size()) - i;
            m_fields.push_back({letter, width});
            m_isValid &= isOneOf(letter, known) && (m_isLenient || width <= 2 || !isOneOf(letter, "dHhkKms"));
            i += width - 1;
        } else if (!isQuoted && !m_isLenient && isOneOf(letter, "[]")) {
            m_fields.push_back({letter});
        } else {
            m_fields.push_back({.literal = std::string(1, letter)});
        }
    }
    m_isValid &= !isQuoted && std::ranges::count(m_fields, '[', &Field::letter) <= 100;
}

char DatePattern::unsupportedLetter(bool forReading) const {
    for (const Field& field : m_fields)
        if (isOneOf(field.letter, "GWFgBANvp") || (forReading && isOneOf(field.letter, "zVOwQqec")))
            return field.letter;
    return 0;
}

std::string DatePattern::format(const Value& instant, const absl::TimeZone& zone) const {
    const auto time = zone.At(absl::FromUnixMillis(instant.millis()));
    const std::int64_t nanos = nanosOfSecond(instant);
    std::string text;
    for (const Field& field : m_fields)
        text += field.letter == 0 ? field.literal : fieldText(field, time, nanos, m_isLenient);
    return text;
}

std::optional<Value> DatePattern::parse(std::string_view text, const absl::TimeZone& zone) const {
    DateReader reader(text, m_isLenient);
    std::span<const Field> fields = m_fields;
    return reader.read(fields) ? reader.time(zone) : std::nullopt;
}

} // namespace tidemark
