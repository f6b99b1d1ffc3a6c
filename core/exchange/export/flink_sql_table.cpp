#include "exchange/export/flink_sql_table.h"

#include "exchange/export/flink_settings.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "exchange/sql_tokens.h"
#include "formats/records/epoch_number.h"
#include "formats/records/field_path.h"
#include "model/text.h"

#include <nlohmann/json.hpp>

namespace tidemark::exporting {
namespace {

constexpr std::string_view kNullText = "CAST(NULL AS STRING)";

/// Flink's names cannot hold a line break.
std::string backticked(std::string_view name) {
    return inQuotes(onOneLine(name), '`');
}

std::string jsonPathOf(std::span<const PathStep> steps) {
    std::string path = "$";
    for (const PathStep& step : steps) {
        const std::string escaped = replaced(replaced(step.member, "\\", "\\\\"), "'", "\\'");
        path += step.index                 ? fmt::format("[{}]", *step.index)
                : isPlainWord(step.member) ? "." + step.member
                                           : "['" + escaped + "']";
    }
    return path;
}

std::string millisOfNumber(const std::string& text, TimeUnit unit) {
    const int digits = digitsToMillis(unit);
    const std::string scaling = digits == 0 ? ""
                                            : fmt::format(" {} 1{}", digits > 0 ? '*' : '/',
                                                          std::string(static_cast<std::size_t>(std::abs(digits)), '0'));
    return fmt::format("CAST(FLOOR(TRY_CAST({} AS DECIMAL(26, 6)){}) AS BIGINT)", text, scaling);
}

/// Flink's own casts pass over an offset, so the text is taken apart.
std::string millisOfIsoText(const std::string& text, const std::string& zone) {
    const std::string local = fmt::format("REPLACE(SUBSTRING({} FROM 1 FOR 19), 'T', ' ')", text);
    const std::string offset = fmt::format("REGEXP_EXTRACT({}, '(Z|[-+][0-9]{{2}}:?[0-9]{{2}})(\\[.*\\])?$', 1)", text);
    const std::string utc =
        zone.empty() ? local : fmt::format("CONVERT_TZ({}, {}, 'UTC')", local, flinkSqlString(zone));
    return fmt::format(
        "CASE WHEN REGEXP({0}, '^[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}[T ][0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}}') THEN\n"
        "    1000 * UNIX_TIMESTAMP(COALESCE({1} || REPLACE({2}, ':', ''),\n      {3} || 'Z'), 'yyyy-MM-dd "
        "HH:mm:ssXX')\n"
        "    + CAST(RPAD(COALESCE(REGEXP_EXTRACT({0}, '[.,]([0-9]+)', 1), '0'), 3, '0') AS INT) END",
        text, local, offset, utc);
}

class TableWriter {
public:
    TableWriter(const Scenario& scenario, std::size_t index, Notes& notes)
        : m_scenario(scenario), m_input(scenario.inputs[index]), m_index(index), m_notes(notes),
          m_sample(sampleOf(m_input, index, notes)), m_columns(m_sample.csv.columns) {}

    SqlTable write(SqlClock clock) {
        std::vector<std::string> selected;
        for (const FieldUse& use : fieldUses(m_scenario)) {
            const std::string item = fmt::format("{} AS {}", textOf(use.field, use.key), flinkSqlAlias(use.field));
            if (std::ranges::find(selected, item) == selected.end())
                selected.push_back(item);
        }
        selected.emplace_back("tm_rowtime");
        const std::string condition = writeTime(clock);
        writeSource();
        std::vector<std::string> columns;
        for (std::size_t i = 0; i < std::max<std::size_t>(m_columns.size(), 1); ++i)
            columns.push_back(columnName(i) + " STRING");
        columns.insert(columns.end(), m_timeColumns.begin(), m_timeColumns.end());
        const std::string name = flinkSqlAlias(m_input.name);
        m_notes.carry("name type", m_index);
        return {fmt::format("CREATE TABLE {} (\n  {}\n) WITH (\n  {}\n);\n", name, joined(columns, ",\n  "),
                            joined(m_options, ",\n  ")),
                fmt::format("SELECT {}\n  FROM {}{}", joined(selected, ", "), name,
                            condition.empty() ? "" : " WHERE " + condition),
                std::move(m_sample)};
    }

private:
    bool isCsv() const { return m_sample.format == RecordFormat::Csv; }
    bool isKafka() const { return m_input.source.type == InputType::Kafka; }

    void addOption(std::string_view key, std::string_view value) {
        m_options.push_back(fmt::format("'{}' = {}", key, flinkSqlString(value)));
    }

    /// CSV goes by position, so a name that Flink would refuse can be replaced.
    std::string columnName(std::size_t i) const {
        const bool isUsable =
            i < m_columns.size() && !m_columns[i].empty() && std::ranges::count(m_columns, m_columns[i]) == 1;
        return isUsable ? backticked(m_columns[i]) : fmt::format("tm_column{}", i + 1);
    }

    std::string column(const std::string& name) {
        auto found = std::ranges::find(m_columns, name);
        const auto loosely = [](std::string_view text) { return lowerCase(trimmed(text)); };
        if (found == m_columns.end() && isCsv())
            found = std::ranges::find(m_columns, loosely(name), loosely);
        if (found == m_columns.end() && !m_sample.csv.columns.empty())
            return std::string(kNullText);
        if (found == m_columns.end())
            found = m_columns.insert(found, name);
        return columnName(static_cast<std::size_t>(found - m_columns.begin()));
    }

    std::string textOf(const std::string& field, std::string_view key) {
        if (field == "$input")
            return fmt::format("CAST({} AS STRING)", flinkSqlString(m_input.name));
        if (isBrokerField(field) || (!isCsv() && onOneLine(field) != field)) {
            m_notes.add(key, fmt::format("reads {}, which the script cannot read: it is NULL", field), m_index);
            return std::string(kNullText);
        }
        if (isCsv())
            return fmt::format("NULLIF({}, '')", column(field));
        const std::vector<PathStep> steps = parseFieldPath(field);
        if (steps.empty() || steps.front().index || m_sample.hasMember(field))
            return column(field);
        return fmt::format("JSON_VALUE({}, {})", column(steps.front().member),
                           flinkSqlString(jsonPathOf(std::span(steps).subspan(1))));
    }

    std::string timestampOf(bool isArrival) {
        const FieldSettings& fields = m_input.fields;
        const std::string& field = isArrival ? fields.arrivalField : fields.timeField;
        const std::string text = textOf(field, isArrival ? "arrival_field" : "time_field");
        m_notes.carry(isArrival ? "arrival_field arrival_unit time_unit timezone" : "time_field time_unit timezone",
                      m_index);
        noteTimeField(fields, isArrival, m_sample, m_index, m_notes);
        const std::string example = m_sample.firstValue(field).text;
        const bool isNumber = EpochNumber::parse(example).has_value();
        if (const auto pattern = javaTimePattern(fields, m_index, m_notes); pattern && !(isArrival && isNumber)) {
            if (pattern->hasOffset)
                m_notes.add("time_format", "has an offset, which Flink SQL passes over: it takes timezone", m_index);
            const std::string fraction = pattern->hasFraction ? "[.SSSSSSSSS][.SSSSSS][.SSS]" : "";
            return fmt::format("TO_TIMESTAMP_LTZ({}, {}, {})", text,
                               flinkSqlString(pattern->upToSeconds + fraction + pattern->rest.value_or("")),
                               flinkSqlString(fields.timezone.empty() ? "UTC" : fields.timezone));
        }
        const TimeUnit unit = m_sample.unitOf(field, isArrival ? fields.arrivalUnit : fields.timeUnit);
        if (example.empty() && unit == TimeUnit::Guess)
            m_notes.add("time_unit", "cannot be guessed without records, so times are read as milliseconds", m_index);
        const bool isText = !example.empty() && !isNumber;
        if (isText && (example.size() < 19 || example[4] != '-'))
            m_notes.add("time_format", "is needed: of ISO 8601, Flink SQL reads only full dates with seconds", m_index);
        return fmt::format("TO_TIMESTAMP_LTZ({}, 3)",
                           isText ? millisOfIsoText(text, fields.timezone) : millisOfNumber(text, unit));
    }

    /// Returns the condition that a row is a record.
    std::string writeTime(SqlClock clock) {
        const bool isEventTime = m_scenario.policy.time == TimeDomain::Event;
        const bool usesBrokerTime = isEventTime && m_input.fields.timeField.empty() && isKafka();
        const bool hasTime = isEventTime || clock == SqlClock::Arrival;
        const std::string time = hasTime && !usesBrokerTime ? timestampOf(!isEventTime) : "tm_time";
        if (hasTime)
            m_timeColumns.push_back(usesBrokerTime ? "tm_time TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL"
                                                   : "tm_time AS " + time);
        if (clock == SqlClock::WallClock)
            m_timeColumns.emplace_back("tm_rowtime AS PROCTIME()");
        else
            writeWatermark(time, rowtimeShift(m_scenario.policy.window, clock));
        if (hasTime)
            return "tm_time IS NOT NULL";
        const std::vector<std::string>& header = m_sample.csv.columns;
        return header.empty() ? ""
                              : fmt::format("{} IS DISTINCT FROM {}", columnName(0), flinkSqlString(header.front()));
    }

    void writeWatermark(const std::string& time, Duration shift) {
        m_timeColumns.push_back(fmt::format(
            "-- A row without a time, such as a header, would stop the job.\n  tm_rowtime AS COALESCE({}, "
            "TO_TIMESTAMP_LTZ(0, 3)){}",
            time,
            shift == kZeroDuration
                ? ""
                : "\n    -- The windows' offset. Given as their argument, it makes Flink 2.1 lose events.\n    - " +
                      flinkSqlInterval(shift)));
        const bool hasOwnRules = m_scenario.policy.engine.type == EngineType::FlinkSql;
        m_timeColumns.push_back(fmt::format(
            "{}WATERMARK FOR tm_rowtime AS tm_rowtime - {}",
            hasOwnRules ? "" : "-- Flink's watermark is 1 ms below Tidemark's.\n  ",
            flinkSqlInterval(m_scenario.policy.watermark.maxOutOfOrderness + (hasOwnRules ? 0 : 1) * kMillisecond)));
    }

    void writeSource() {
        if (isKafka())
            writeKafka();
        else
            writeFile();
        addOption("format", isCsv() ? "csv" : "json");
        addOption(isCsv() ? "csv.ignore-parse-errors" : "json.ignore-parse-errors", "true");
        m_notes.carry("format", m_index);
        if (m_sample.format == RecordFormat::Json)
            m_notes.add("format", "json does not carry over: Flink SQL reads one JSON object a line", m_index);
        if (m_sample.isWindows1252)
            m_notes.add("path", "is in Windows-1252, but Flink SQL reads UTF-8", m_index);
        if (!isCsv())
            return;
        addOption("csv.field-delimiter",
                  m_sample.csv.separator == '\t' ? "\\t" : std::string(1, m_sample.csv.separator));
        addOption("csv.null-literal", "NA");
        if (m_sample.csv.decimalComma)
            m_notes.add("format", "csv has decimal commas, which Flink SQL does not read as numbers", m_index);
        if (m_sample.csv.columns.empty())
            m_notes.add("format", "csv goes by position in Flink SQL: list all its columns in their order", m_index);
    }

    void writeFile() {
        const SourceSettings& source = m_input.source;
        const std::string path = fileOrStandIn(m_input);
        addOption("connector", "filesystem");
        addOption("path", path);
        m_notes.carry("path", m_index);
        if (source.type != InputType::File || source.isStandardInput())
            noteStandIn(m_input, m_index, m_notes);
        const std::string name = std::filesystem::path(path).filename();
        if (name.starts_with('.') || name.starts_with('_') || path.find('\\') != std::string::npos)
            m_notes.add("path", "must be renamed: Flink skips names that start with . or _ and takes \\ for /",
                        m_index);
        m_notes.drop("sort follow", "Flink SQL reads the file once, in its own order", m_index);
        m_notes.drop("partition_field partitions", "Flink SQL keeps one watermark for a file", m_index);
        m_notes.drop("watermark.interval watermark.idle_timeout watermark.idle_mode",
                     "Flink SQL would count the wall clock, by which a file is over at once");
    }

    void addPlace(const std::string& option, const TopicPlace& place) {
        const bool isTime = place.kind == TopicPlace::Kind::Time || place.kind == TopicPlace::Kind::Ago;
        addOption(option + ".mode", isTime                                ? "timestamp"
                                    : place.kind == TopicPlace::Kind::End ? "latest-offset"
                                                                          : "earliest-offset");
        if (isTime)
            addOption(option + ".timestamp-millis", std::to_string(millisOf(place)));
    }

    void writeKafka() {
        const NetworkSettings& network = m_input.source.network;
        const WatermarkSettings& watermark = m_scenario.policy.watermark;
        noteKafka(m_scenario, m_index, m_notes);
        addOption("connector", "kafka");
        addOption("topic", joined(network.topics, ";"));
        addOption("properties.bootstrap.servers", bootstrapServers(network));
        addPlace("scan.startup", network.from);
        if (network.until)
            addPlace("scan.bounded", *network.until);
        for (const auto& [key, value] : kafkaSecurity(network))
            addOption("properties." + key, value);
        if (!network.username.empty()) {
            // The SQL connector's jar has Kafka's classes under a name of its own.
            addOption("properties.sasl.jaas.config",
                      fmt::format("org.apache.flink.kafka.shaded.org.apache.kafka.common.security.{} required "
                                  "username={} password=\"PASSWORD\";",
                                  kafkaLoginModule(network), toJsonText(network.username)));
            m_notes.add("password_env", "does not carry over: put the password in the place of PASSWORD", m_index);
        }
        if (m_scenario.policy.time == TimeDomain::Event && watermark.interval == kZeroDuration)
            addOption("scan.watermark.emit.strategy", "on-event");
        if (watermark.idleTimeout > kZeroDuration)
            addOption("scan.watermark.idle-timeout", fmt::format("{} ms", watermark.idleTimeout / kMillisecond));
        m_notes.carry("watermark.interval watermark.idle_mode");
    }

    const Scenario& m_scenario;
    const InputSettings& m_input;
    std::size_t m_index;
    Notes& m_notes;
    InputSample m_sample;
    std::vector<std::string> m_columns;
    std::vector<std::string> m_timeColumns;
    std::vector<std::string> m_options;
};

} // namespace

SqlTable flinkSqlTable(const Scenario& scenario, std::size_t input, SqlClock clock, Notes& notes) {
    return TableWriter(scenario, input, notes).write(clock);
}

Duration rowtimeShift(const WindowSettings& window, SqlClock clock) {
    const bool shifts = window.isAligned() && clock != SqlClock::WallClock;
    return shifts ? Duration(floorMod(window.offset.count(), offsetPeriod(window).count())) : kZeroDuration;
}

std::string flinkSqlAlias(std::string_view name) {
    const bool clashes = name.starts_with("tm_") || isAmong(name, "count window_start window_end window_time");
    return backticked(std::string(name) + (clashes ? "_" : ""));
}

std::string flinkSqlInterval(Duration span) {
    // Flink takes two digits in these units.
    for (const auto& [unit, name] :
         {std::pair(kDay, "DAY"), {kHour, "HOUR"}, {kMinute, "MINUTE"}, {kSecond, "SECOND"}}) {
        if (span % unit == kZeroDuration && span < 100 * unit)
            return fmt::format("INTERVAL '{}' {}", span / unit, name);
    }
    const std::int64_t millis = span % kSecond / kMillisecond;
    if (span < kMinute)
        return fmt::format("INTERVAL '{}.{:03}' SECOND", span / kSecond, millis);
    if (span >= 1000 * kDay)
        return fmt::format("(INTERVAL '1' DAY * {} + {})", span / kDay, flinkSqlInterval(span % kDay));
    return fmt::format("INTERVAL '{} {:02}:{:02}:{:02}.{:03}' DAY(3) TO SECOND", span / kDay, span % kDay / kHour,
                       span % kHour / kMinute, span % kMinute / kSecond, millis);
}

} // namespace tidemark::exporting
