#include "exchange/export/time_shape.h"

#include "exchange/export/quoting.h"
#include "values/epoch_number.h"

namespace tidemark::exporting {
namespace {

/// As Tidemark guesses a unit: a number below the limit is in that unit, and the rest are in nanoseconds.
constexpr std::array<std::pair<std::string_view, TimeUnit>, 3> kUnitLimits{
    {{"1e11", TimeUnit::Seconds}, {"1e14", TimeUnit::Milliseconds}, {"1e17", TimeUnit::Microseconds}}};

std::string microsPer(TimeUnit unit) {
    return fmt::format("1e{}", digitsToMillis(unit) + 3);
}

std::string flinkSqlMillisOfDecimal(const std::string& column, TimeUnit unit) {
    const int digits = digitsToMillis(unit);
    const std::string scaling = digits == 0 ? ""
                                            : fmt::format(" {} 1{}", digits > 0 ? '*' : '/',
                                                          std::string(static_cast<std::size_t>(std::abs(digits)), '0'));
    return fmt::format("CAST(FLOOR(TRY_CAST({} AS DECIMAL(26, 6)){}) AS BIGINT)", column, scaling);
}

/// A double holds today's microseconds exactly, so rounding to them undoes the error of a fraction.
std::string flinkSqlMillisOfDouble(const std::string& column, TimeUnit unit) {
    const std::string number = fmt::format("TRY_CAST({} AS DOUBLE)", column);
    std::string factor = microsPer(unit);
    if (unit == TimeUnit::Guess) {
        factor = "CASE";
        for (const auto& [limit, likely] : kUnitLimits)
            factor += fmt::format("\n      WHEN {} < {} THEN {}", number, limit, microsPer(likely));
        factor += fmt::format(" ELSE {} END", microsPer(TimeUnit::Nanoseconds));
    }
    return fmt::format("CAST({} * {} + 0.5 AS BIGINT) / 1000", number, factor);
}

/// Flink's own casts pass over an offset, so the text is taken apart.
std::string flinkSqlMillisOfIso(const std::string& text, const std::string& zone) {
    const std::string local = fmt::format("REPLACE(SUBSTRING({} FROM 1 FOR 19), 'T', ' ')", text);
    const std::string offset = fmt::format("REGEXP_EXTRACT({}, '(Z|[-+][0-9]{{2}}:?[0-9]{{2}})(\\[.*\\])?$', 1)", text);
    const std::string utc =
        zone == "UTC" ? local : fmt::format("CONVERT_TZ({}, {}, 'UTC')", local, flinkSqlString(zone));
    return fmt::format(
        "CASE WHEN REGEXP({0}, '^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}[T ][0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}') THEN\n"
        "    1000 * UNIX_TIMESTAMP(COALESCE({1} || REPLACE({2}, ':', ''),\n      {3} || 'Z'), 'yyyy-MM-dd "
        "HH:mm:ssXX')\n"
        "    + CAST(RPAD(COALESCE(REGEXP_EXTRACT({0}, '[.,]([0-9]+)', 1), '0'), 3, '0') AS INT) END",
        text, local, offset, utc);
}

std::string sparkTimestampOfNumber(const std::string& column, TimeUnit unit) {
    const std::string number = column + R"(.try_cast("double"))";
    std::string factor = microsPer(unit);
    if (unit == TimeUnit::Guess) {
        factor = "F";
        for (const auto& [limit, likely] : kUnitLimits)
            factor += fmt::format("\n        .when({} < {}, {})", number, limit, microsPer(likely));
        factor += fmt::format(".otherwise({})", microsPer(TimeUnit::Nanoseconds));
    }
    return fmt::format(R"py(F.timestamp_micros(F.round({} * {}).try_cast("long")))py", number, factor);
}

std::string sparkTextInZone(const std::string& column, const std::string& zone) {
    return fmt::format("F.concat({}, F.lit({}))", column, yamlString(" " + zone));
}

/// A text that names its own zone cannot be read with a second one, and is then read as it is.
std::string sparkTimestampOfIso(const std::string& column, const std::string& zone) {
    return fmt::format("F.coalesce(F.try_to_timestamp({}),\n        F.try_to_timestamp({}))",
                       sparkTextInZone(column, zone), column);
}

} // namespace

TimeShape timeShapeOf(const FieldSettings& fields, bool isArrival, const InputSample& sample, std::size_t input,
                      Notes& notes) {
    const std::string& field = isArrival ? fields.arrivalField : fields.timeField;
    notes.carry(isArrival ? "arrival_field arrival_unit time_unit timezone" : "time_field time_unit timezone", input);
    noteTimeField(fields, isArrival, sample, input, notes);
    const std::string example = sample.firstValue(field).text;
    const bool isNumber = EpochNumber::parse(example).has_value();
    TimeShape shape{.kind = isNumber          ? TimeShape::Kind::Number
                            : example.empty() ? TimeShape::Kind::NumberOrIso
                                              : TimeShape::Kind::Iso,
                    .unit = sample.unitOf(field, isArrival ? fields.arrivalUnit : fields.timeUnit),
                    .zone = fields.timezone.empty() ? "UTC" : fields.timezone};
    if (const auto pattern = javaTimePattern(fields, input, notes); pattern && !(isArrival && isNumber)) {
        shape.kind = TimeShape::Kind::Formatted;
        shape.pattern = *pattern;
    }
    return shape;
}

bool usesBrokerTime(const FieldSettings& fields) {
    return fields.timeField.empty() || fields.timeField == kBrokerTimeField;
}

std::string flinkSqlTimestamp(const std::string& column, const TimeShape& shape) {
    std::string millis;
    switch (shape.kind) {
    case TimeShape::Kind::Formatted:
        return fmt::format("TO_TIMESTAMP_LTZ({}, {}, {})", column,
                           flinkSqlString(shape.pattern.upToSeconds +
                                          (shape.pattern.hasFraction ? "[.SSSSSSSSS][.SSSSSS][.SSS]" : "") +
                                          shape.pattern.rest.value_or("")),
                           flinkSqlString(shape.zone));
    case TimeShape::Kind::Number:
        millis = flinkSqlMillisOfDecimal(column, shape.unit);
        break;
    case TimeShape::Kind::Iso:
        millis = flinkSqlMillisOfIso(column, shape.zone);
        break;
    case TimeShape::Kind::NumberOrIso:
        millis = fmt::format("COALESCE({},\n    {})", flinkSqlMillisOfDouble(column, shape.unit),
                             flinkSqlMillisOfIso(column, shape.zone));
        break;
    }
    return fmt::format("TO_TIMESTAMP_LTZ({}, 3)", millis);
}

std::string sparkTimestamp(const std::string& column, const TimeShape& shape) {
    const JavaTimePattern& pattern = shape.pattern;
    switch (shape.kind) {
    case TimeShape::Kind::Number:
        return sparkTimestampOfNumber(column, shape.unit);
    case TimeShape::Kind::Iso:
        return sparkTimestampOfIso(column, shape.zone);
    case TimeShape::Kind::NumberOrIso:
        return fmt::format("F.coalesce({},\n        {})", sparkTimestampOfNumber(column, shape.unit),
                           sparkTimestampOfIso(column, shape.zone));
    case TimeShape::Kind::Formatted:
        break;
    }
    return fmt::format("F.try_to_timestamp({}, F.lit({}))",
                       pattern.hasOffset ? column : sparkTextInZone(column, shape.zone),
                       yamlString(replaced(pattern.upToSeconds, "uu", "yy") + (pattern.hasFraction ? ".SSSSSS" : "") +
                                  pattern.rest.value_or("") + (pattern.hasOffset ? "" : " VV")));
}

void fillMillisOf(JavaTemplate& program, const TimeShape& shape) {
    const JavaTimePattern iso{
        .upToSeconds = "uuuu-MM-dd['T'][' ']HH:mm[:ss]", .rest = "[ ][XXX][XX][X]['['VV']']", .hasHour = true};
    const JavaTimePattern& pattern = shape.kind == TimeShape::Kind::Formatted ? shape.pattern : iso;
    std::string calls = fmt::format(".appendPattern({})", javaString(pattern.upToSeconds));
    if (pattern.rest)
        calls += "\n        .optionalStart().appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true).optionalEnd()";
    if (!pattern.rest.value_or("").empty())
        calls += fmt::format("\n        .appendPattern({})", javaString(*pattern.rest));
    if (!pattern.hasHour)
        calls += ".parseDefaulting(ChronoField.HOUR_OF_DAY, 0)";
    program.values["TIME_PATTERN"] = calls;
    program.values["TIME_ZONE"] = javaString(shape.zone);
    std::string shift;
    if (shape.unit == TimeUnit::Guess) {
        for (const auto& [limit, likely] : kUnitLimits)
            shift += fmt::format("number < {} ? {} : ", limit, digitsToMillis(likely));
    }
    program.values["TIME_SHIFT"] =
        shift + std::to_string(digitsToMillis(shape.unit == TimeUnit::Guess ? TimeUnit::Nanoseconds : shape.unit));
    program.enable("numeric_times",
                   shape.kind == TimeShape::Kind::Number || shape.kind == TimeShape::Kind::NumberOrIso);
}

} // namespace tidemark::exporting
