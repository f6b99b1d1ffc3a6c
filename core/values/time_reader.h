#pragma once

#include "model/raw_batch.h"
#include "model/scenario.h"
#include "values/column_guesses.h"
#include "values/date_text.h"
#include "values/epoch_number.h"
#include "values/field_value.h"

#include <absl/time/time.h>

#include <string>

namespace tidemark {

/// Turns the values of a field into times: numbers since the epoch, or dates as text.
class TimeReader {
public:
    /// By the input's `time_unit`; text must fit its `time_format`, if it has one.
    static TimeReader forEventTime(const FieldSettings& fields) { return {fields, fields.timeUnit, true}; }
    /// By its `arrival_unit`; what does not fit the `time_format` is read as if there were none.
    static TimeReader forArrival(const FieldSettings& fields);

    /// Learns from a value that `read` will get later, so that an odd first value decides nothing.
    void survey(const FieldValue& value);
    /// Further values would teach it nothing.
    bool isSettled() const { return m_survey.isSettled() || m_insistsOnFormat; }
    /// The same value always gives the same time, whatever was read before it.
    bool isOrderFree() const { return isSettled() && m_zoneName.empty(); }

    /// Minus infinity if the value is no usable time.
    Timestamp read(const FieldValue& value, DateOrder order) {
        if (value.kind == FieldKind::Integer && m_unit != TimeUnit::Guess && m_unit != TimeUnit::SpreadsheetDays &&
            m_format.empty())
            return epochTime(value.integer, m_unit);
        return readText(value, order);
    }
    /// Why `read` could not use a value that is not null, in words that follow the value.
    std::string explain(const FieldValue& value, DateOrder order) const;
    /// What it has guessed, in words that follow "taken to be". Empty if the settings or the values leave no doubt.
    std::string describeGuess(DateOrder order) const;
    /// It has read a local time in the hour that comes twice when the clocks go back.
    bool hasGuessedHour() const { return m_hasGuessedHour; }
    /// As set or guessed; `Guess` if the times are not counted from the epoch.
    TimeUnit unit() const { return m_unit; }
    /// The `time_format` that it has guessed for dates in digits, if any.
    std::string_view digitsFormat() const { return m_digitsFormat; }

private:
    TimeReader(const FieldSettings& fields, TimeUnit unit, bool insistsOnFormat);

    Timestamp readText(const FieldValue& value, DateOrder order);
    std::string_view textOf(const FieldValue& value);
    void learn(std::string_view text);
    Timestamp readDate(std::string_view text, DateOrder order);
    /// Minus infinity unless the input's zone goes by that name at that time.
    Timestamp inOwnZone(const WrittenTime& written) const;
    Timestamp readSpreadsheetDays(double days);
    /// `local` is what a clock in the input's zone showed.
    Timestamp fromLocal(Timestamp local);
    Timestamp readFormatted(std::string_view text);

    TimeUnit m_unit;
    bool m_guessesUnit;
    TimeSurvey m_survey;
    std::string_view m_digitsFormat;
    std::string m_formatAsGiven;
    std::string m_format;
    bool m_insistsOnFormat;
    std::string m_zoneName;
    /// None if the name is unknown.
    std::optional<absl::TimeZone> m_zone;
    /// The last local time that was read, and whether any has come twice in a row.
    Timestamp m_last = kMinusInfinity;
    bool m_hasRepeats = false;
    bool m_hasGuessedHour = false;
    std::string m_scratch;
};

} // namespace tidemark
