#include "exchange/export/flink_sql_condition.h"
#include "exchange/export/flink_sql_table.h"
#include "exchange/export/flink_sql_window.h"
#include "exchange/export/snippet.h"
#include "exchange/export/writers.h"

namespace tidemark::exporting {
namespace {

class FlinkSqlSnippetWriter {
public:
    explicit FlinkSqlSnippetWriter(Snippet& snippet)
        : m_snippet(snippet), m_policy(snippet.policy), m_notes(snippet.notes),
          m_shift(rowtimeShift(m_policy.window, snippet.isInEventTime() ? SqlClock::EventTime : SqlClock::WallClock)),
          m_time(flinkSqlMoved("tm_rowtime", m_shift)) {}

    std::string write() {
        m_snippet.noteLatenessInWait("Flink SQL");
        const std::string filter = writeFilter();
        writeSettings();
        writeColumns(filter);
        if (!filter.empty())
            m_conditions.push_back(filter);
        const std::string table = flinkSqlAlias(m_snippet.input.name);
        m_snippet.set("TABLE", table);
        m_snippet.set("CONDITION", joined(m_conditions, "\n  AND "));
        m_snippet.lines.enable("view", !m_conditions.empty());
        writeWindow(m_conditions.empty() ? table : "tm_events");
        return m_snippet.finish("flink_sql_snippet", "--");
    }

private:
    static std::string columnOf(std::string_view field) { return flinkSqlAlias(memberOf(field)); }

    std::string writeFilter() {
        const std::optional<Condition>& filter = m_snippet.scenario.filter;
        if (!filter)
            return "";
        return flinkSqlCondition(
            *filter, [](const std::string& field) { return SqlColumn{columnOf(field)}; }, m_time, m_notes);
    }

    void writeSettings() {
        const WatermarkSettings& watermark = m_policy.watermark;
        const WindowSettings& window = m_policy.window;
        std::vector<std::string> settings;
        std::vector<std::string> options;
        if (m_snippet.isInEventTime())
            settings.push_back(
                fmt::format("SET 'table.exec.source.idle-timeout' = '{} ms';", watermark.idleTimeout / kMillisecond));
        // The grid lies in the session's zone, and every zone is a whole number of quarters of an hour from UTC.
        if (window.isAligned() && 15 * kMinute % offsetPeriod(window) != kZeroDuration)
            settings.push_back(fmt::format("SET 'table.local-time-zone' = {};",
                                           flinkSqlString(window.timezone.empty() ? "UTC" : window.timezone)));
        if (m_notes.isGiven("watermark.interval") && watermark.interval > kZeroDuration)
            settings.push_back(
                fmt::format("SET 'pipeline.auto-watermark-interval' = '{} ms';", watermark.interval / kMillisecond));
        else if (m_notes.isGiven("watermark.interval"))
            options.emplace_back("  'scan.watermark.emit.strategy' = 'on-event',");
        if (m_snippet.parallelism > 1 && window.isAligned())
            settings.emplace_back(kOnePhaseSetting);
        if (m_snippet.parallelism > 0)
            options.push_back(fmt::format("  'scan.parallelism' = '{}',", m_snippet.parallelism));
        m_snippet.set("SETTINGS", joined(settings, "\n"));
        m_snippet.lines.enable("settings", !settings.empty());
        m_snippet.set("OPTIONS", joined(options, "\n"));
        m_snippet.lines.enable("options", !options.empty());
    }

    void writeColumns(const std::string& filter) {
        const bool takesBrokerTime = m_snippet.isInEventTime() && !m_snippet.shape;
        m_snippet.lines.enable("arrival", takesBrokerTime || needsArrival(m_snippet.scenario));
        if (!m_snippet.isInEventTime()) {
            m_snippet.set("ROWTIME", "PROCTIME()");
            return;
        }
        m_snippet.lines.enable("watermark");
        m_snippet.set("ROWTIME", flinkSqlMoved(takesBrokerTime ? "tm_arrival" : writeTime(*m_snippet.shape), -m_shift));
        Policy waiting = m_policy;
        waiting.watermark.maxOutOfOrderness = wholeWait(m_policy);
        m_snippet.set("WATERMARK",
                      flinkSqlWatermark(waiting, m_time, filterRunsFirst(m_snippet.scenario) ? filter : "", m_notes));
    }

    std::string writeTime(const TimeShape& shape) {
        const std::string column = columnOf(m_snippet.input.fields.timeField);
        if (shape.kind == TimeShape::Kind::Number) {
            const int digits = digitsToMillis(shape.unit);
            return fmt::format(fmt::runtime(digits > 0    ? "TO_TIMESTAMP_LTZ(CAST({} * 1e6 + 0.5 AS BIGINT) / 1000, 3)"
                                            : digits == 0 ? "TO_TIMESTAMP_LTZ(CAST({} AS BIGINT), 3)"
                                                          : "TO_TIMESTAMP_LTZ(CAST({} AS BIGINT) / {}, 3)"),
                               column, digits == -3 ? 1000 : 1'000'000);
        }
        noteFlinkSqlOffset(shape, 0, m_notes);
        // A row whose time cannot be read would stop the job, so it gets one by which the view knows it.
        m_conditions.push_back(m_time + " <> TO_TIMESTAMP_LTZ(0, 3)");
        const bool mayBeNumber = shape.kind == TimeShape::Kind::NumberOrIso;
        return fmt::format("COALESCE({}, TO_TIMESTAMP_LTZ(0, 3))",
                           flinkSqlTimestamp(mayBeNumber ? fmt::format("CAST({} AS STRING)", column) : column, shape));
    }

    void writeWindow(const std::string& source) {
        std::vector<std::string> keys;
        std::ranges::transform(m_snippet.scenario.groupBy, std::back_inserter(keys), columnOf);
        const std::optional<std::string> call = flinkSqlWindowCall(m_policy.window, source, keys);
        if (!call)
            m_notes.add("window.type", "is left out: Flink SQL has no table function for such windows. The whole "
                                       "export shows a query that stands in");
        if (!m_snippet.isInEventTime() && m_policy.window.offset != kZeroDuration)
            m_notes.add("window.offset", "is left out: Flink SQL cannot shift the wall clock");
        m_snippet.set("SOURCE", call ? fmt::format("TABLE({})", *call) : source);
        m_snippet.set("BOUNDS", joined(flinkSqlBounds("window_start", "window_end", m_shift), ", "));
        m_snippet.lines.enable("shift", call && m_shift != kZeroDuration);
    }

    Snippet& m_snippet;
    const Policy& m_policy;
    Notes& m_notes;
    Duration m_shift;
    /// The event time, which `tm_rowtime` is only without an offset.
    std::string m_time;
    std::vector<std::string> m_conditions;
};

} // namespace

std::string writeFlinkSqlSnippet(Snippet& snippet) {
    return FlinkSqlSnippetWriter(snippet).write();
}

} // namespace tidemark::exporting
