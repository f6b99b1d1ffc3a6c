#pragma once

#include "language/data_type.h"
#include "language/value.h"
#include "model/raw_batch.h"
#include "model/scenario.h"
#include "values/field_value.h"

#include <absl/time/time.h>

namespace tidemark {

/// How a format writes its timestamps: `2026-03-14 10:00:00` or `2026-03-14T10:00:00`.
enum class TimeStandard : std::uint8_t { Sql, Iso };

/// Reads a value that is no collection from its text, with the parsers of Java that Flink's formats share. None if it
/// does not fit. A decimal with too many digits fits, and is NULL.
std::optional<Value> readWritten(std::string_view text, const DataType& type, TimeStandard standard);

/// `10:00`, `10:00:01` or `10:00:01.5`, in milliseconds.
std::optional<std::int64_t> readIsoTimeOfDay(std::string_view text);

/// The whole part of a number, if the type can hold it.
std::optional<Value> wholePartOf(std::string_view number, TypeKind kind);

/// A JSON number with a fraction, as Java writes it once it has been parsed as a double, or else as a decimal.
std::string respelledFraction(std::string_view number, bool isDecimal);

/// Drops what a timestamp of this type cannot keep once it is stored.
void cutToMillis(Value& value, const DataType& type);

/// What to say of a value that does not fit its column.
std::string describeMisfit(std::string_view column, std::string_view text, const DataType& type);

/// Reads the values of data that is not in one of Flink's formats, in whichever way they are written.
class LooseValues {
public:
    /// `zone` is that of the times that name none, unless the input has its own.
    LooseValues(FieldSettings fields, const absl::TimeZone& zone);

    std::optional<Value> read(const FieldValue& value, const DataType& type, DateOrder order = {}) const;
    /// In nanoseconds. A time that names no zone is in UTC, unless it has to become an instant.
    std::optional<Value> readTime(const FieldValue& value, bool isInstant, DateOrder order = {}) const;

private:
    FieldSettings m_fields;
    absl::TimeZone m_zone;
};

} // namespace tidemark
