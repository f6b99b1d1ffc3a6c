#pragma once

#include "model/raw_batch.h"
#include "model/scenario.h"

#include <array>
#include <span>

/// All that Tidemark guesses about how a column is written. Each guess goes by that column's own values, and one odd
/// value does not change it.
namespace tidemark {

/// Goes by the data rows of a sample, each of which has `width` cells or more.
std::vector<ColumnHabits> guessHabits(std::span<const std::vector<std::string>> rows, std::size_t width,
                                      char separator);

/// What a clock showed, if the text is a date of this century or the last in digits alone, such as `20260314090001`.
std::optional<Timestamp> dateInDigits(std::string_view text);

/// Learns from the values of one field how it writes times.
class TimeSurvey {
public:
    void add(std::string_view text);

    /// It has seen enough values for more to make no difference.
    bool isSettled() const;
    /// That of most numbers. `Guess` if there were none but zero, or if they are dates.
    TimeUnit unit() const;
    /// The strptime codes if most numbers are dates in digits, such as `20260314090001`. Otherwise empty.
    std::string_view digitsFormat() const;
    /// Some date is written like `03/04/2026`.
    bool needsDateOrder() const { return m_dates > 0; }
    /// All such dates are like `26/03/14`, in which either end may be the year.
    bool mayStartWithYear() const { return m_dates > 0 && m_mayStartWithYear; }
    /// `hint` is what the source knows, and holds unless the values speak against it.
    DateOrder dateOrder(DateOrder hint) const;

private:
    void addNumber(std::string_view text);
    void addDate(std::string_view text);
    std::size_t commonestKind() const;

    std::int64_t m_values = 0;
    /// For each unit from seconds to nanoseconds, and then for each length of a date in digits.
    std::array<std::int64_t, 9> m_numbers{};
    std::int64_t m_dates = 0;
    std::int64_t m_dayFirst = 0;
    std::int64_t m_monthFirst = 0;
    bool m_mayStartWithYear = true;
    /// The three parts of the last date, and how often each has changed. The day changes most often.
    std::array<int, 3> m_parts{};
    std::array<std::int64_t, 3> m_changes{};
};

} // namespace tidemark
