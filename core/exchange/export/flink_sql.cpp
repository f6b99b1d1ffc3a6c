#include "exchange/export/flink_settings.h"
#include "exchange/export/flink_sql_table.h"
#include "exchange/export/flink_sql_window.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "model/text.h"

namespace tidemark::exporting {
namespace {

std::string flinkSqlAggregate(const Aggregate& aggregate) {
    const std::string column = aggregate.field.empty() ? "*" : flinkSqlAlias(aggregate.field);
    return fmt::format(fmt::runtime(sqlCallOf(aggregate.kind)),
                       aggregate.isNumeric() ? fmt::format("TRY_CAST({} AS DOUBLE)", column) : column,
                       fmt::format("{:.10g}", aggregate.quantile));
}

class ScriptWriter {
public:
    ScriptWriter(Scenario scenario, Notes& notes) : m_scenario(std::move(scenario)), m_notes(notes) {
        m_scenario.policy = inWholeMilliseconds(m_scenario.policy, notes);
        std::ranges::transform(m_scenario.groupBy, std::back_inserter(m_keys), flinkSqlAlias);
    }

    std::string write(int parallelism) {
        const SqlClock clock = chooseClock();
        m_shift = rowtimeShift(window(), clock);
        std::string tables;
        std::vector<std::string> selections;
        for (std::size_t input = 0; input < m_scenario.inputs.size(); ++input) {
            const SqlTable table = flinkSqlTable(m_scenario, input, clock, m_notes);
            tables += table.definition + "\n";
            selections.push_back(table.selection);
        }
        const std::string view =
            fmt::format("CREATE VIEW tm_events AS\n  {};\n", joined(selections, "\n  UNION ALL\n  "));
        const std::string query = writeQuery();
        noteTheRest(parallelism);
        noteSubtasks(m_scenario, parallelism, m_notes);
        return fmt::format(
            "-- Flink SQL, written by Tidemark for Flink 2.1. Run it with sql-client.sh -f.\n{}\n{}\n{}{}\n{};\n",
            m_notes.comments("--"), writeSettings(parallelism), tables, view, query);
    }

private:
    const WindowSettings& window() const { return m_scenario.policy.window; }

    bool hasKafka() const {
        return std::ranges::any_of(m_scenario.inputs,
                                   [](const auto& input) { return input.source.type == InputType::Kafka; });
    }

    SqlClock chooseClock() {
        m_notes.carry("time watermark.max_out_of_orderness");
        if (!window().isTimed())
            return SqlClock::WallClock;
        if (m_scenario.policy.time == TimeDomain::Event)
            return SqlClock::EventTime;
        if (hasKafka())
            return SqlClock::WallClock;
        if (std::ranges::any_of(m_scenario.inputs,
                                [](const auto& input) { return input.fields.arrivalField.empty(); })) {
            m_notes.add("time",
                        "processing is the wall clock, by which a file ends before a window fires: set arrival_field");
            return SqlClock::WallClock;
        }
        m_notes.add("time", "processing is replayed: the arrival times are Flink's event times");
        return SqlClock::Arrival;
    }

    std::string writeSettings(int parallelism) const {
        const Policy& policy = m_scenario.policy;
        std::string text =
            fmt::format("SET 'sql-client.execution.result-mode' = 'tableau';\nSET 'parallelism.default' = '{}';\nSET "
                        "'table.local-time-zone' = {};\n",
                        parallelism, flinkSqlString(window().timezone.empty() ? "UTC" : window().timezone));
        if (parallelism > 1 && window().isAligned())
            text += fmt::format("{}\n", kOnePhaseSetting);
        if (!hasKafka())
            return text + "-- A watermark after each record.\nSET 'pipeline.auto-watermark-interval' = '0 ms';\n";
        if (policy.watermark.interval > kZeroDuration)
            text += fmt::format("SET 'pipeline.auto-watermark-interval' = '{} ms';\n",
                                policy.watermark.interval / kMillisecond);
        return text;
    }

    /// `over` follows each call.
    std::vector<std::string> writeAggregates(std::string_view over = {}) {
        std::vector<std::string> items{fmt::format("COUNT(*){} AS `count`", over)};
        const bool merges =
            window().traits().merges || (window().isAligned() && window().traits().grid.step != window().size);
        for (const Aggregate& aggregate : m_scenario.policy.aggregates) {
            const bool isPositional = aggregate.traits().isPositional;
            if (isPositional && merges)
                m_notes.add("aggregates", "lose " + aggregate.name + ": Flink SQL cannot merge it in such a window");
            else if (aggregate.name != "count")
                items.push_back(
                    fmt::format("{}{} AS {}", flinkSqlAggregate(aggregate), over, flinkSqlAlias(aggregate.name)));
            if ((isPositional && !merges) || aggregate.kind == AggregateKind::CountDistinct)
                m_notes.add("aggregates", "have " + aggregate.name + ", which takes its values as text");
        }
        return items;
    }

    std::string afterKeys(const std::vector<std::string>& items, std::string_view separator = ", ") const {
        std::vector<std::string> all = m_keys;
        all.insert(all.end(), items.begin(), items.end());
        return joined(all, separator);
    }

    std::string partitioning() const { return m_keys.empty() ? "" : fmt::format("PARTITION BY {} ", afterKeys({})); }

    std::string writeQuery() {
        m_notes.carry("group_by aggregates window.type window.size window.slide window.gap window.count window.align "
                      "window.offset window.timezone");
        m_notes.carry("window.step filter");
        if (window().isTimed())
            noteBoundaries();
        if (const std::optional<std::string> call = flinkSqlWindowCall(window(), "tm_events", m_keys))
            return writeTableQuery(*call);
        if (window().isTimed())
            return writeUnevenHopQuery();
        const WindowGeometry geometry = window().geometry();
        const auto* counting = std::get_if<CountingWindows>(&geometry);
        return counting != nullptr ? writeCountingQuery(*counting) : writeGlobalQuery();
    }

    void noteBoundaries() {
        if (window().isAligned() && window().align == Alignment::FirstEvent)
            m_notes.add("window.align", "first_event becomes epoch: Flink SQL aligns windows to round times");
        if (m_shift == kZeroDuration &&
            window().offset % std::max(offsetPeriod(window()), kMillisecond) != kZeroDuration)
            m_notes.add("window.offset", "does not carry over: Flink SQL cannot shift the wall clock");
        if (m_shift != kZeroDuration && !window().timezone.empty())
            m_notes.add("window.offset", "counts elapsed time, also on a day when the clocks change");
    }

    std::string writeGlobalQuery() {
        m_notes.add("window.type", "global becomes a plain GROUP BY, which accumulates and updates at every event");
        return fmt::format("SELECT {}\nFROM tm_events{}", afterKeys(writeAggregates(), ",\n  "),
                           m_keys.empty() ? "" : "\nGROUP BY " + afterKeys({}));
    }

    std::string writeTableQuery(const std::string& function) {
        return fmt::format("SELECT {},\n  {}\nFROM TABLE({})\nGROUP BY {}",
                           afterKeys(flinkSqlBounds("window_start", "window_end", m_shift)),
                           joined(writeAggregates(), ",\n  "), function, afterKeys({"window_start", "window_end"}));
    }

    /// The table function insists on a slide that divides the size, and the older syntax does not.
    std::string writeUnevenHopQuery() {
        const std::string arguments =
            fmt::format("(tm_rowtime, {}, {})", flinkSqlInterval(window().slide), flinkSqlInterval(window().size));
        return fmt::format("SELECT {},\n  {}\nFROM tm_events\nGROUP BY {}",
                           afterKeys(flinkSqlBounds("HOP_START" + arguments, "HOP_END" + arguments, m_shift), ",\n  "),
                           joined(writeAggregates(), ",\n  "), afterKeys({"HOP" + arguments}));
    }

    /// Flink SQL has no counting window, so every `slide`-th row of a key reports the rows up to it.
    std::string writeCountingQuery(const CountingWindows& windows) {
        if (m_scenario.policy.onEnd == OnEnd::Flush)
            m_notes.add("on_end", "flush differs: Flink SQL never fires a counting window that is not full");
        std::vector<std::string> names{"`count`"};
        for (const Aggregate& aggregate : m_scenario.policy.aggregates) {
            if (aggregate.name != "count")
                names.push_back(flinkSqlAlias(aggregate.name));
        }
        return fmt::format(
            "SELECT {0} FROM (\n  SELECT {1},\n    {2}\n  FROM (SELECT *, COUNT(*) OVER ({3}ORDER BY tm_rowtime ROWS "
            "UNBOUNDED PRECEDING) AS tm_number FROM tm_events)\n  WINDOW w AS ({3}ORDER BY tm_rowtime "
            "ROWS BETWEEN {4} PRECEDING AND CURRENT ROW)\n) WHERE MOD(tm_number, {5}) = 0",
            afterKeys(names), afterKeys({"tm_number"}), joined(writeAggregates(" OVER w"), ",\n    "), partitioning(),
            windows.count - 1, windows.slide);
    }

    void noteTheRest(int parallelism) {
        const Policy& policy = m_scenario.policy;
        if (policy.engine.type == EngineType::FlinkSql)
            m_notes.carry("engine.type");
        m_notes.drop("allowed_lateness", "Flink SQL closes a window as it fires. To keep those events, add it to "
                                         "watermark.max_out_of_orderness, or export to flink");
        m_notes.drop("trigger.count trigger.delay trigger.when trigger.late trigger.accumulation",
                     "Flink SQL has no triggers");
        m_notes.drop("watermark.strategy watermark.field", "the watermark trails every event time");
        m_notes.drop("join.query", "the inputs share their windows, and no rows are joined");
        if (std::max({window().size, window().slide, window().gap}) >= 1000 * kDay)
            m_notes.add("window", "is too long: Flink SQL refuses one of 1,000 days or more");
        const auto ends = [](const InputSettings& input) {
            return input.source.type != InputType::Kafka || input.source.network.until;
        };
        m_notes.carry("on_end");
        if (window().isTimed() && policy.onEnd != OnEnd::Flush && std::ranges::all_of(m_scenario.inputs, ends))
            m_notes.add("on_end", "becomes flush: Flink fires the open windows when its input ends");
        if (policy.time == TimeDomain::Event && window().isTimed())
            m_notes.add("time",
                        "is event time, whose late events vanish without a trace: Flink SQL has no side output");
        if (!hasKafka() && m_scenario.inputs.size() > 1)
            m_notes.add("inputs", "are read side by side, not in order of arrival, so other events may be late");
        if (!hasKafka() && parallelism > 1)
            m_notes.add("parallelism", "above 1 can hold a file's watermark back, so fewer events may be late");
    }

    Scenario m_scenario;
    Notes& m_notes;
    std::vector<std::string> m_keys;
    Duration m_shift{};
};

} // namespace

std::string writeFlinkSql(const Scenario& scenario, int parallelism, Notes& notes) {
    return ScriptWriter(scenario, notes).write(parallelism);
}

} // namespace tidemark::exporting
