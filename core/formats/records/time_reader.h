#pragma once

#include "formats/records/epoch_number.h"
#include "formats/records/field_value.h"
#include "model/raw_batch.h"
#include "model/scenario.h"

#include <cctz/time_zone.h>

#include <string>

namespace tidemark {

/// Turns the values of a field into times: numbers since the epoch, or dates as text.
class TimeReader {
public:
    /// By the input's `time_unit`; text must fit its `time_format`, if it has one.
    static TimeReader forEventTime(const FieldSettings& fields) { return {fields, fields.timeUnit, true}; }
    /// By its `arrival_unit`; what does not fit the `time_format` is read as if there were none.
    static TimeReader forArrival(const FieldSettings& fields);

    /// Minus infinity if the value is no usable time. The first number other than zero settles a guessed unit.
    Timestamp read(const FieldValue& value, DateOrder order) {
        if (value.kind == FieldKind::Integer && m_unit != TimeUnit::Guess && m_unit != TimeUnit::SpreadsheetDays &&
            m_format.empty())
            return epochTime(value.integer, m_unit);
        return readText(value, order);
    }
    /// Why `read` could not use a value that is not null, in words that follow the value.
    std::string explain(const FieldValue& value, DateOrder order) const;
    TimeUnit unit() const { return m_unit; }

private:
    TimeReader(const FieldSettings& fields, TimeUnit unit, bool insistsOnFormat);

    Timestamp readText(const FieldValue& value, DateOrder order);
    Timestamp readNumber(const EpochNumber& number);
    Timestamp readDate(std::string_view text, DateOrder order) const;
    Timestamp readSpreadsheetDays(double days) const;
    /// `local` is what a clock in the input's zone showed.
    Timestamp fromLocal(Timestamp local) const;
    Timestamp readFormatted(std::string_view text);

    TimeUnit m_unit;
    std::string m_formatAsGiven;
    std::string m_format;
    bool m_insistsOnFormat;
    std::string m_zoneName;
    /// None if the name is unknown.
    std::optional<cctz::time_zone> m_zone;
    std::string m_scratch;
    std::string m_formatInput;
};

} // namespace tidemark
