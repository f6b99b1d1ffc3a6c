#include "values/date_text.h"

#include "model/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace tidemark {
namespace {

constexpr std::array<std::string_view, 12> kMonths{"january",   "february", "march",    "april",
                                                   "may",       "june",     "july",     "august",
                                                   "september", "october",  "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays{"monday", "tuesday",  "wednesday", "thursday",
                                                    "friday", "saturday", "sunday"};

struct NamedZone {
    std::string_view name;
    /// None if the name is used in several parts of the world.
    std::optional<double> hours;
};

constexpr std::array<NamedZone, 38> kZones{
    {{"utc", 0},  {"gmt", 0},    {"ut", 0},    {"est", -5},  {"edt", -4},  {"cst", {}},  {"cdt", -5}, {"mst", -7},
     {"mdt", -6}, {"pst", -8},   {"pdt", -7},  {"akst", -9}, {"akdt", -8}, {"hst", -10}, {"brt", -3}, {"wet", 0},
     {"west", 1}, {"bst", 1},    {"cet", 1},   {"cest", 2},  {"eet", 2},   {"eest", 3},  {"msk", 3},  {"sast", 2},
     {"ist", {}}, {"pkt", 5},    {"ict", 7},   {"wib", 7},   {"sgt", 8},   {"hkt", 8},   {"jst", 9},  {"kst", 9},
     {"awst", 8}, {"acst", 9.5}, {"aest", 10}, {"aedt", 11}, {"nzst", 12}, {"nzdt", 13}}};

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// From 1; 0 if `word` is not one of the names or its first three or more letters.
int numberOfName(std::span<const std::string_view> names, std::string_view word) {
    const auto name = std::ranges::find_if(names, [&](std::string_view each) { return each.starts_with(word); });
    return word.size() < 3 || name == names.end() ? 0 : static_cast<int>(name - names.begin()) + 1;
}

/// Reads a date, a time of day and a zone from left to right. Once a part does not fit, the whole has failed.
class DateParser {
public:
    DateParser(std::string_view text, DateOrder order) : m_rest(text), m_order(order) {}

    std::optional<WrittenTime> parse() {
        readDate();
        if (skip('T') || skip('t') || skip(':') || skipGap())
            readTimeOfDay();
        readZone();
        if (m_year < 0 && skipGap()) // as in `Sat Mar 14 09:00:01 UTC 2026`
            m_year = number(4, 4);
        const auto date = std::chrono::year(m_year) / m_month / m_day;
        if (m_failed || m_year < 0 || !m_rest.empty() || !date.ok())
            return std::nullopt;
        m_time.local = std::chrono::sys_days(date) + m_timeOfDay;
        return m_time;
    }

private:
    char peek() const { return m_rest.empty() ? '\0' : m_rest.front(); }
    void require(bool condition) { m_failed = m_failed || !condition; }

    bool skip(char c) {
        const bool found = m_rest.starts_with(c);
        m_rest.remove_prefix(found ? 1 : 0);
        return found;
    }

    bool skip(std::string_view text) {
        const bool found = m_rest.starts_with(text);
        m_rest.remove_prefix(found ? text.size() : 0);
        return found;
    }

    /// Spaces, the unbreakable ones too, and commas.
    bool skipGap() {
        const std::size_t before = m_rest.size();
        while (skip(' ') || skip(',') || skip("\u00a0") || skip("\u202f")) {
        }
        return m_rest.size() < before;
    }

    std::size_t digitsAhead() const {
        return static_cast<std::size_t>(std::ranges::find_if_not(m_rest, isDigit) - m_rest.begin());
    }

    int number(std::size_t fewestDigits, std::size_t mostDigits) {
        int value = 0;
        std::size_t count = 0;
        for (; count < mostDigits && count < m_rest.size() && isDigit(m_rest[count]); ++count)
            value = value * 10 + (m_rest[count] - '0');
        m_rest.remove_prefix(count);
        require(count >= fewestDigits);
        return value;
    }

    std::string wordAhead() const { return lowerCase({m_rest.begin(), std::ranges::find_if_not(m_rest, isLetter)}); }

    int name(std::span<const std::string_view> names) {
        const std::string word = wordAhead();
        const int found = numberOfName(names, word);
        if (found > 0) {
            m_rest.remove_prefix(word.size());
            skip('.');
        }
        return found;
    }

    int year() {
        if (digitsAhead() != 2)
            return number(4, 4);
        const int year = number(2, 2);
        return year + (year < 69 ? 2000 : 1900); // as POSIX has it
    }

    void readDate() {
        if (isLetter(peek()) && name(kWeekdays) > 0) {
            m_isOfMail = peek() == ',';
            skipGap();
        }
        if (isLetter(peek()))
            readMonthNameFirst();
        else if (digitsAhead() >= 4)
            readYearFirst();
        else
            readYearLast();
    }

    void readYearFirst() {
        m_year = number(4, 4);
        const char mark = peek();
        const bool isMarked = skip('-') || skip('/') || skip('.');
        m_month = number(isMarked ? 1 : 2, 2);
        require(!isMarked || skip(mark));
        m_day = number(isMarked ? 1 : 2, 2);
    }

    void readMonthNameFirst() {
        m_month = name(kMonths);
        skipGap();
        m_day = number(1, 2);
        if (m_rest.find(':') > 3 && skipGap())
            m_year = number(4, 4);
    }

    void readYearLast() {
        if (m_order == DateOrder::YearFirst && m_rest.size() >= 8 && m_rest[2] == m_rest[5] && !isDigit(m_rest[2])) {
            m_year = year();
            const char mark = peek();
            require(skip(mark));
            m_month = number(2, 2);
            require(skip(mark));
            m_day = number(2, 2);
            return;
        }
        m_day = number(1, 2);
        const char mark = peek();
        require(skip('/') || skip('.') || skip('-') || skip(' '));
        skipGap();
        const bool isNamed = isLetter(peek());
        m_month = isNamed ? name(kMonths) : number(1, 2);
        require(isNamed || mark != ' ');
        require(skip(mark) || isNamed);
        skipGap();
        require(isNamed || mark != '-' || digitsAhead() == 4); // `26-03-14` may as well start with the year
        m_year = year();
        if (!isNamed && mark != '.')
            settleDayAndMonth();
    }

    void settleDayAndMonth() {
        if (m_order == DateOrder::MonthFirst || (m_order == DateOrder::Unknown && m_month > 12))
            std::swap(m_day, m_month);
        m_time.isAmbiguous = m_order == DateOrder::Unknown && m_day <= 12 && m_day != m_month;
    }

    void readTimeOfDay() {
        const int hour = number(1, 2);
        const bool isMarked = skip(':');
        const int minute = isMarked || isDigit(peek()) ? number(2, 2) : 0;
        const bool hasSeconds = isMarked ? skip(':') : isDigit(peek());
        const int second = hasSeconds ? number(2, 2) : 0;
        const Duration fraction = hasSeconds && (skip('.') || skip(',')) ? readFraction() : kZeroDuration;
        m_timeOfDay = hourOfDay(hour) * kHour + minute * kMinute + second * kSecond + fraction;
        require(minute < 60 && second <= 60 && (hour < 24 || m_timeOfDay == kDay));
    }

    Duration readFraction() {
        const std::size_t digits = digitsAhead();
        int micros = number(1, 6);
        for (std::size_t place = digits; place < 6; ++place)
            micros *= 10;
        m_rest.remove_prefix(digits > 6 ? digits - 6 : 0);
        return Duration(micros);
    }

    int hourOfDay(int hour) {
        if (m_rest.size() < 2)
            return hour;
        const std::string_view before = m_rest;
        skipGap();
        const bool isMorning = skip("AM") || skip("am") || skip("a.m.");
        if (isMorning || skip("PM") || skip("pm") || skip("p.m.")) {
            require(hour >= 1 && hour <= 12);
            return hour % 12 + (isMorning ? 0 : 12);
        }
        m_rest = before;
        return hour;
    }

    void readZone() {
        if (m_rest.empty())
            return;
        const std::string_view before = m_rest;
        skipGap();
        if (skip('Z') || skip('z'))
            m_time.utcOffset = kZeroDuration;
        else
            readZoneName();
        if (const bool isWest = skip('-'); isWest || skip('+'))
            readOffset(isWest);
        if (m_time.utcOffset)
            skipZoneRemark();
        else if (m_time.zoneName.empty())
            m_rest = before;
    }

    void readZoneName() {
        const std::string word = wordAhead();
        const auto* zone = std::ranges::find(kZones, word, &NamedZone::name);
        const std::string_view name = m_rest.substr(0, word.size());
        const bool isInCapitals = word.size() >= 3 && word.size() <= 5 && name.back() <= 'Z';
        if (zone == kZones.end() && !isInCapitals)
            return;
        m_time.zoneName = name;
        m_rest.remove_prefix(name.size());
        if (zone != kZones.end() && zone->hours)
            m_time.utcOffset = std::llround(*zone->hours * 60) * kMinute;
        else if (word == "cst" && m_isOfMail) // RFC 2822 says whose it is
            m_time.utcOffset = -6 * kHour;
    }

    void readOffset(bool isWest) {
        m_time.zoneName = {};
        const int hours = number(1, digitsAhead() == 3 ? 1 : 2);
        const int minutes = skip(':') || isDigit(peek()) ? number(2, 2) : 0;
        const int seconds = skip(':') ? number(2, 2) : 0;
        require(hours < 24 && minutes < 60 && seconds < 60);
        m_time.utcOffset = (isWest ? -1 : 1) * (hours * kHour + minutes * kMinute + seconds * kSecond);
    }

    /// A name after the offset adds nothing: `[Europe/Paris]`, `(CET)`, `CET`.
    void skipZoneRemark() {
        const std::string_view rest = trimmed(m_rest);
        if ((rest.starts_with('[') && rest.ends_with(']')) || (rest.starts_with('(') && rest.ends_with(')')) ||
            (m_rest.starts_with(' ') && std::ranges::all_of(rest, isLetter)))
            m_rest = {};
    }

    std::string_view m_rest;
    DateOrder m_order;
    bool m_failed = false;
    bool m_isOfMail = false;
    int m_year = -1;
    int m_month = 0;
    int m_day = 0;
    Duration m_timeOfDay{};
    WrittenTime m_time;
};

} // namespace

bool isZoneName(std::string_view word) {
    const bool isStandardOrSummer = word.size() == 3 && (word.ends_with("ST") || word.ends_with("DT"));
    return isStandardOrSummer || std::ranges::count(kZones, lowerCase(word), &NamedZone::name) > 0;
}

std::optional<WrittenTime> parseDateText(std::string_view text, DateOrder order) {
    if (text.starts_with('[') && text.ends_with(']'))
        text = text.substr(1, text.size() - 2);
    return DateParser(text, order).parse();
}

} // namespace tidemark
