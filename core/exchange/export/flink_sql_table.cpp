#include "exchange/export/flink_sql_table.h"

#include "exchange/export/flink_sql_condition.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "formats/records/field_path.h"
#include "formats/records/field_reader.h"
#include "model/text.h"

#include <nlohmann/json.hpp>

namespace tidemark::exporting {
namespace {

bool hasNaAsText(const RawBatch& records) {
    const auto isNa = [](const Field& field) { return !field.value.isNull() && field.value.text == "NA"; };
    FieldReader reader;
    for (std::size_t index = 0; index < records.size(); ++index) {
        if (reader.read(records, index) && std::ranges::any_of(reader.fields(), isNa))
            return true;
    }
    return false;
}

constexpr std::string_view kNullText = "CAST(NULL AS STRING)";
constexpr std::string_view kBrokerTimeColumn = " TIMESTAMP_LTZ(3) METADATA FROM 'timestamp' VIRTUAL";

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

class TableWriter {
public:
    TableWriter(const Scenario& scenario, std::size_t index, Notes& notes)
        : m_scenario(scenario), m_input(scenario.inputs[index]), m_index(index), m_notes(notes),
          m_sample(sampleOf(m_input, index, notes)), m_columns(m_sample.csv.columns) {}

    SqlTable write(SqlClock clock) {
        std::vector<std::string> selected;
        for (const FieldUse& use : fieldUses(m_scenario)) {
            if (use.key == "filter")
                continue;
            const std::string item = fmt::format("{} AS {}", textOf(use.field, use.key), flinkSqlAlias(use.field));
            if (std::ranges::find(selected, item) == selected.end())
                selected.push_back(item);
        }
        selected.emplace_back("tm_rowtime");
        const std::string filter = writeFilter();
        std::vector<std::string> conditions{writeTime(clock, filter), filter};
        std::erase(conditions, "");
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
                            conditions.empty() ? "" : " WHERE " + joined(conditions, " AND "))};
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

    std::string writeFilter() {
        if (!m_scenario.filter)
            return "";
        m_notes.add("filter", "takes each field to be of one type: a value of another makes a comparison unknown");
        const auto columnOf = [&](const std::string& field) {
            return SqlColumn{textOf(field, "filter"), sqlTypeOf(m_sample.firstValue(field))};
        };
        return flinkSqlCondition(*m_scenario.filter, columnOf, "tm_time", m_notes);
    }

    std::string timestampOf(bool isArrival) {
        const FieldSettings& fields = m_input.fields;
        const std::string& field = isArrival ? fields.arrivalField : fields.timeField;
        const TimeShape shape = timeShapeOf(fields, isArrival, m_sample, m_index, m_notes);
        noteFlinkSqlOffset(shape, m_index, m_notes);
        const std::string example = m_sample.firstValue(field).text;
        if (shape.kind == TimeShape::Kind::Iso && (example.size() < 19 || example[4] != '-'))
            m_notes.add("time_format", "is needed: of ISO 8601, Flink SQL reads only full dates with seconds", m_index);
        return flinkSqlTimestamp(textOf(field, isArrival ? "arrival_field" : "time_field"), shape);
    }

    /// Returns the condition that a row is a record.
    std::string writeTime(SqlClock clock, const std::string& filter) {
        const bool isEventTime = m_scenario.policy.time == TimeDomain::Event;
        const bool hasTime = isEventTime || clock == SqlClock::Arrival;
        const bool hasOwnTime = hasTime && !(isKafka() && usesBrokerTime(m_input.fields));
        const std::string time = hasOwnTime ? timestampOf(!isEventTime) : "tm_time";
        if (hasOwnTime)
            m_timeColumns.push_back("tm_time AS " + time);
        else if (hasTime || needsArrival(m_scenario))
            m_timeColumns.push_back(isKafka() ? "tm_time" + std::string(kBrokerTimeColumn) : "tm_time AS NOW()");
        if (needsArrival(m_scenario))
            writeArrival(hasOwnTime ? time : "NOW()");
        if (clock == SqlClock::WallClock)
            m_timeColumns.emplace_back("tm_rowtime AS PROCTIME()");
        else
            writeWatermark(time, rowtimeShift(m_scenario.policy.window, clock), filter);
        if (hasTime)
            return "tm_time IS NOT NULL";
        const std::vector<std::string>& header = m_sample.csv.columns;
        return header.empty() ? ""
                              : fmt::format("{} IS DISTINCT FROM {}", columnName(0), flinkSqlString(header.front()));
    }

    void writeArrival(const std::string& time) {
        if (isKafka()) {
            // Flink allows only one column for each piece of metadata.
            const bool isTaken = m_timeColumns.back().ends_with(kBrokerTimeColumn);
            m_timeColumns.push_back("tm_arrival" + std::string(isTaken ? " AS tm_time" : kBrokerTimeColumn));
            return;
        }
        const bool hasArrival = !m_input.fields.arrivalField.empty();
        m_timeColumns.push_back("tm_arrival AS " + (hasArrival ? timestampOf(true) : time));
        if (!hasArrival)
            m_notes.add("arrival_field", "is needed for $delay and the future guard: without it, no record has a delay",
                        m_index);
    }

    void writeWatermark(const std::string& time, Duration shift, const std::string& filter) {
        m_timeColumns.push_back(fmt::format(
            "-- A row without a time, such as a header, would stop the job.\n  tm_rowtime AS COALESCE({}, "
            "TO_TIMESTAMP_LTZ(0, 3)){}",
            time,
            shift == kZeroDuration
                ? ""
                : "\n    -- The windows' offset. Given as their argument, it makes Flink 2.1 lose events.\n    - " +
                      flinkSqlInterval(shift)));
        m_timeColumns.push_back(
            flinkSqlWatermark(m_scenario.policy, "tm_time", filterRunsFirst(m_scenario) ? filter : "", m_notes));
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
        // The option holds for all columns alike.
        if (hasNaAsText(m_sample.records))
            m_notes.add("format", "csv has NA as text, so Flink SQL also counts it where it is a gap among numbers",
                        m_index);
        else
            addOption("csv.null-literal", "NA");
        if (std::ranges::count(m_sample.csv.habits, ',', &ColumnHabits::decimalMark) > 0)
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

std::string flinkSqlMoved(const std::string& time, Duration span) {
    if (span == kZeroDuration)
        return time;
    return fmt::format("{} {} {}", time, span > kZeroDuration ? '+' : '-', flinkSqlInterval(std::chrono::abs(span)));
}

std::string flinkSqlWatermark(const Policy& policy, const std::string& time, const std::string& filter, Notes& notes) {
    const WatermarkSettings& settings = policy.watermark;
    notes.carry("watermark.skip_filtered watermark.max_future_skew");
    std::vector<std::string> conditions;
    if (!filter.empty())
        conditions.push_back(filter);
    if (!filter.empty() && settings.idleTimeout > kZeroDuration)
        notes.add("watermark.idle_timeout",
                  "differs: in Flink SQL, even filtered records keep a partition from idling");
    if (settings.maxFutureSkew > kZeroDuration)
        conditions.push_back(fmt::format("{} <= {}", time, flinkSqlMoved("tm_arrival", settings.maxFutureSkew)));
    const bool hasOwnRules = policy.engine.type == EngineType::FlinkSql;
    const std::string watermark =
        "tm_rowtime - " + flinkSqlInterval(settings.maxOutOfOrderness + (hasOwnRules ? 0 : 1) * kMillisecond);
    return fmt::format(
        "{}WATERMARK FOR tm_rowtime AS {}", hasOwnRules ? "" : "-- Flink's watermark is 1 ms below Tidemark's.\n  ",
        conditions.empty() ? watermark
                           : fmt::format("CASE WHEN {}\n    THEN {} END", joined(conditions, " AND "), watermark));
}

void noteFlinkSqlOffset(const TimeShape& shape, std::size_t input, Notes& notes) {
    if (shape.pattern.hasOffset)
        notes.add("time_format", "has an offset, which Flink SQL passes over: it takes timezone", input);
}

} // namespace tidemark::exporting
