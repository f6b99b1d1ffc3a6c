#pragma once

#include "exchange/export/flink_settings.h"
#include "exchange/export/java_template.h"

namespace tidemark::exporting {

/// How the times in a field are written. Tidemark sees that in each record, but another engine must be told.
struct TimeShape {
    /// Without a record to look at, a time may be either of the first two.
    enum class Kind { Number, Iso, NumberOrIso, Formatted };

    Kind kind = Kind::Number;
    /// Of a number. With `Guess`, its size decides.
    TimeUnit unit = TimeUnit::Guess;
    JavaTimePattern pattern;
    /// Of a text that names none.
    std::string zone;
};

/// That of the input's time field, or of its arrival field. It notes the times that other engines cannot read.
TimeShape timeShapeOf(const FieldSettings& fields, bool isArrival, const InputSample& sample, std::size_t input,
                      Notes& notes);

/// Whether an event's time is the timestamp of its Kafka record.
bool usesBrokerTime(const FieldSettings& fields);

/// A Flink SQL expression that makes a `TIMESTAMP_LTZ(3)` of the column, or NULL.
std::string flinkSqlTimestamp(const std::string& column, const TimeShape& shape);

/// A PySpark expression that makes a timestamp of the column, or null, whatever the session's zone.
std::string sparkTimestamp(const std::string& column, const TimeShape& shape);

/// Fills in the part `millis_of`, a Java method that reads such a time from text.
void fillMillisOf(JavaTemplate& program, const TimeShape& shape);

} // namespace tidemark::exporting
