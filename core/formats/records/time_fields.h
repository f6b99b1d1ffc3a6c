#pragma once

#include "formats/records/field_reader.h"
#include "values/time_reader.h"

namespace tidemark {

/// One text of a date and a time of day that were in two fields.
std::string joinDateAndTime(std::string_view date, std::string_view timeOfDay);

/// A field that says better when the event happened than the chosen one, and why.
struct BetterTimeField {
    std::string name;
    std::string reason;

    /// The sentence that warns of `chosen`.
    std::string warning(const std::string& chosen) const;
};

/// Looks at the reader's present record. It finds a date that has its time of day in another field, and a dump's own
/// timestamp beside a time in its payload.
std::optional<BetterTimeField> betterTimeField(FieldReader& reader, const std::string& chosen);

/// Lets `times` learn from the field's values in the batch, until it is settled.
void surveyTimes(const RawBatch& batch, const std::string& field, TimeReader& times);

/// The time that the value stands for, if it looks like one between 1995 and 2100. Otherwise minus infinity.
Timestamp likelyTime(const FieldValue& value, DateOrder order);

} // namespace tidemark
