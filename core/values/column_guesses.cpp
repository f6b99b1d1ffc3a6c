#include "values/column_guesses.h"

#include "model/text.h"
#include "values/date_text.h"
#include "values/epoch_number.h"
#include "values/field_value.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::array kUnits{TimeUnit::Seconds, TimeUnit::Milliseconds, TimeUnit::Microseconds, TimeUnit::Nanoseconds};
constexpr std::array<std::size_t, 5> kDigitCounts{8, 10, 12, 14, 17};
constexpr std::array<std::string_view, 5> kDigitFormats{"%Y%m%d", "%Y%m%d%H", "%Y%m%d%H%M", "%Y%m%d%H%M%S",
                                                        "%Y%m%d%H%M%S%f"};
/// One side is right if it has this many times the values of the other.
constexpr std::int64_t kClearLead = 10;

/// What the cells of one CSV column show.
struct Tally {
    std::int64_t values = 0;
    std::int64_t texts = 0;
    std::int64_t points = 0;
    std::int64_t commas = 0;
    /// Such as `1.234`, which either mark can read.
    std::int64_t doubtful = 0;
    /// Such as `987`. Beside those, three digits after a mark are rather thousands than decimals.
    std::int64_t wholes = 0;

    void add(std::string_view cell) {
        if (cell.empty() || cell == "NA")
            return;
        const bool isValue = looksLikeValue(cell);
        ++(isValue ? values : texts);
        const char mark = evidentDecimalMark(cell);
        points += mark == '.' ? 1 : 0;
        commas += mark == ',' ? 1 : 0;
        if (isValue && mark == 0)
            ++(cell.find_first_of(".,") == std::string_view::npos ? wholes : doubtful);
    }

    /// Zero if the column does not show it.
    char mark() const {
        const auto [odd, votes] = std::minmax(points, commas);
        const bool isEnough = votes >= doubtful || ((votes > 1 || wholes > 0) && votes * 2 * kClearLead >= doubtful);
        if (values <= texts || votes <= 2 * odd || !isEnough)
            return 0;
        return points > commas ? '.' : ',';
    }
};

} // namespace

std::optional<Timestamp> dateInDigits(std::string_view text) {
    if (std::ranges::count(kDigitCounts, text.size()) == 0 || !(text.starts_with("19") || text.starts_with("20")))
        return std::nullopt;
    const std::optional<WrittenTime> written =
        parseDateText(fmt::format("{}T{:0<6}", text.substr(0, 8), text.substr(8, 6)), DateOrder::Unknown);
    return written ? std::optional(written->local) : std::nullopt;
}

std::vector<ColumnHabits> guessHabits(std::span<const std::vector<std::string>> rows, std::size_t width,
                                      char separator) {
    std::vector<Tally> columns(width);
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < width; ++column)
            columns[column].add(trimmed(row[column]));
    }
    // A column that shows nothing follows those that do. Where commas separate, `3,4` may as well be a list.
    const bool hasPoints = std::ranges::count(columns, '.', &Tally::mark) > 0;
    const bool hasCommas = separator != ',' && std::ranges::any_of(columns, [&](const Tally& column) {
                               return column.mark() == ',' && (column.commas > 1 || std::ssize(rows) < 3);
                           });
    const char usual = hasPoints == hasCommas ? '\0' : hasPoints ? '.' : ',';
    std::vector<ColumnHabits> habits;
    for (std::size_t column = 0; column < width; ++column) {
        const Tally& tally = columns[column];
        char mark = tally.mark() != 0 ? tally.mark() : usual;
        // Spreadsheets separate by semicolons just where the comma is the decimal mark.
        const auto hasComma = [&](const auto& row) { return row[column].find(',') != std::string::npos; };
        if (tally.mark() == 0 && !hasPoints && separator == ';' && tally.doubtful > 0 &&
            2 * std::ranges::count_if(rows, hasComma) > tally.doubtful + tally.commas)
            mark = ',';
        else if (mark == 0 && !hasPoints && separator == ';' && tally.wholes > 0)
            mark = kUnclearMark;
        habits.push_back({.decimalMark = mark, .naIsText = tally.values <= tally.texts});
    }
    return habits;
}

void TimeSurvey::add(std::string_view text) {
    ++m_values;
    addNumber(text);
    addDate(text);
}

void TimeSurvey::addNumber(std::string_view text) {
    const std::optional<EpochNumber> number = EpochNumber::parse(text);
    if (!number || number->likelyUnit() == TimeUnit::Guess)
        return;
    const auto kind = dateInDigits(text)
                          ? std::ssize(kUnits) + (std::ranges::find(kDigitCounts, text.size()) - kDigitCounts.begin())
                          : std::ranges::find(kUnits, number->likelyUnit()) - kUnits.begin();
    ++m_numbers.at(static_cast<std::size_t>(kind));
}

void TimeSurvey::addDate(std::string_view text) {
    static const RE2 kDate(R"(^\[?(?:[A-Za-z]+,? )?(\d\d?)[/-](\d\d?)[/-](\d{4}|\d\d)\b)");
    static const RE2 kShortDateWithDots(R"(^\[?(\d\d)\.(\d\d)\.(\d\d)\b)");
    std::array<int, 3> parts{};
    const auto isLike = [&](const RE2& form) {
        return RE2::PartialMatch({text.data(), text.size()}, form, parts.data(), &parts[1], &parts[2]);
    };
    if (!isLike(kDate) && !isLike(kShortDateWithDots))
        return;
    m_dayFirst += parts[0] > 12 && parts[1] <= 12 ? 1 : 0;
    m_monthFirst += parts[0] <= 12 && parts[1] > 12 ? 1 : 0;
    m_mayStartWithYear = m_mayStartWithYear && parts[1] <= 12 && parts[2] <= 31;
    for (std::size_t part = 0; part < parts.size(); ++part)
        m_changes.at(part) += m_dates > 0 && parts.at(part) != m_parts.at(part) ? 1 : 0;
    m_parts = parts;
    ++m_dates;
}

bool TimeSurvey::isSettled() const {
    constexpr std::int64_t kEnoughValues = 200;
    const bool isOrderClear = !m_mayStartWithYear && std::max(m_dayFirst, m_monthFirst) >= kClearLead;
    return m_values >= kEnoughValues && (m_dates == 0 || isOrderClear);
}

/// Of equals the last, since a placeholder such as -1 counts as seconds.
std::size_t TimeSurvey::commonestKind() const {
    return static_cast<std::size_t>(m_numbers.rend() - std::max_element(m_numbers.rbegin(), m_numbers.rend())) - 1;
}

TimeUnit TimeSurvey::unit() const {
    const std::size_t kind = commonestKind();
    return kind < kUnits.size() ? kUnits.at(kind) : TimeUnit::Guess;
}

std::string_view TimeSurvey::digitsFormat() const {
    const std::size_t kind = commonestKind();
    return kind < kUnits.size() || m_numbers.at(kind) == 0 ? "" : kDigitFormats.at(kind - kUnits.size());
}

DateOrder TimeSurvey::dateOrder(DateOrder hint) const {
    const auto [first, second, third] = m_changes;
    // Dates that are a year apart change in their last part too, but then they all fall on the same day.
    const bool countsInThird = third > first && m_dayFirst > 0 && m_parts[0] != 31 && m_parts[0] != 30;
    if (m_mayStartWithYear && (countsInThird || (hint == DateOrder::YearFirst && first <= third)))
        return DateOrder::YearFirst;
    const auto [odd, votes] = std::minmax(m_dayFirst, m_monthFirst);
    if (votes < kClearLead && (hint == DateOrder::DayFirst || hint == DateOrder::MonthFirst))
        return hint;
    const bool isDayFirst = m_dayFirst > m_monthFirst;
    // A lone date may be a slip. It decides only if the other dates do not make its month change more than its day.
    const bool isSlip = votes == 1 && (isDayFirst ? second > first + 1 : first > second + 1);
    if (votes == 0 || votes < kClearLead * odd || isSlip)
        return DateOrder::Unknown;
    return isDayFirst ? DateOrder::DayFirst : DateOrder::MonthFirst;
}

} // namespace tidemark
