#include "exchange/export/input_sample.h"
#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "exchange/streamsql.h"
#include "formats/records/field_path.h"
#include "formats/scenario/setting_table.h"
#include "model/text.h"
#include "syntax/tokens.h"
#include "values/epoch_number.h"

namespace tidemark::exporting {
namespace {

constexpr std::string_view kStreamSqlKeywords =
    "select from where group by as and or not is null nil true false in between like with order distinct limit having "
    "case when then else end timestamp timeunit global window trigger over join inner left right full cross on "
    "match_recognize tumblingwindow slidingwindow countingwindow sessionwindow maxoutoforderness allowedlateness "
    "idletimeout";

bool needsNoQuotes(std::string_view name) {
    const std::vector<PathStep> steps = parseFieldPath(name);
    if (steps.empty())
        return isPlainWord(name) && !isAmong(lowerCase(name), kStreamSqlKeywords);
    std::string plain;
    for (const PathStep& step : steps)
        plain += step.index ? fmt::format("[{}]", *step.index) : isPlainWord(step.member) ? "." + step.member : "?";
    return plain == "." + std::string(name);
}

class StatementWriter {
public:
    StatementWriter(const Scenario& scenario, Notes& notes)
        : m_scenario(scenario), m_policy(scenario.policy), m_notes(notes) {}

    std::string write() {
        std::vector<std::string> keys;
        for (const std::string& field : m_scenario.groupBy)
            keys.push_back(name(field, "group_by"));
        std::vector<std::string> selected = keys;
        if (m_policy.window.isTimed())
            selected.insert(selected.end(), {"window_start()", "window_end()"});
        selected.emplace_back("COUNT(*)");
        for (const Aggregate& aggregate : m_policy.aggregates) {
            if (aggregate.kind == AggregateKind::CountDistinct)
                m_notes.add("aggregates", "lose " + aggregate.name + ": StreamSQL has no COUNT(DISTINCT)");
            else if (!aggregate.field.empty())
                selected.push_back(call(aggregate, selected.size()));
        }
        keys.push_back(window());
        const std::string filter = condition(m_scenario.filter, "filter");
        const std::string options = joined(timeOptions(), ", ");
        noteTheRest();
        // It has no comments, since StreamSQL takes none.
        return fmt::format("SELECT {}\nFROM stream\n{}GROUP BY {}\n{}", joined(selected, ", "),
                           filter.empty() ? "" : "WHERE " + filter + "\n", joined(keys, ", "),
                           options.empty() ? "" : "WITH (" + options + ")\n");
    }

private:
    std::string quoted(std::string_view text, char quote, std::string_view key) {
        if (text.find(quote) != std::string_view::npos || onOneLine(text) != text)
            m_notes.add(key, fmt::format("has {}, whose quotes or control characters StreamSQL may not read", text));
        return inQuotes(text, quote);
    }

    std::string name(std::string_view field, std::string_view key) {
        if (field == "$input" || isBrokerField(field))
            m_notes.add(key, fmt::format("reads {}, which must be a field of the record in StreamSQL", field));
        return needsNoQuotes(field) ? std::string(field) : quoted(field, '`', key);
    }

    std::string text(std::string_view value, std::string_view key) {
        const bool suitsDoubleQuotes =
            value.find('\'') != std::string_view::npos && value.find('"') == std::string_view::npos;
        return quoted(value, suitsDoubleQuotes ? '"' : '\'', key);
    }

    std::string call(const Aggregate& aggregate, std::size_t place) {
        const std::string field = name(aggregate.field, "aggregates");
        if (aggregate.kind != AggregateKind::Percentile)
            return fmt::format(
                fmt::runtime(aggregate.kind == AggregateKind::Stddev ? "STDDEVS({})" : sqlCallOf(aggregate.kind)),
                field);
        if (lowerCase(aggregate.name).starts_with("median"))
            return fmt::format("MEDIAN({})", field);
        m_notes.add("aggregates", "have " + aggregate.name + ", which StreamSQL does not interpolate");
        // Without a plain alias, its value is null.
        return fmt::format("PERCENTILE({}, {:.12g}) AS percentile_{}", field, aggregate.quantile, place + 1);
    }

    /// Empty if there is none, or if StreamSQL would read it as something else.
    std::string condition(const std::optional<Condition>& given, std::string_view key) {
        m_notes.carry(key);
        if (!given)
            return "";
        const std::vector<syntax::Token> tokens = syntax::tokenize(given->text(), syntax::Dialect::Condition);
        for (std::size_t i = 0; i < tokens.size(); ++i) {
            const syntax::Token& token = tokens[i];
            if (token.is("||") || (token.is("NULL") && i > 0 && tokens[i - 1].is("= == != <>"))) {
                m_notes.drop(key, token.is("||") ? "|| means OR in StreamSQL" : "= NULL means IS NULL in StreamSQL");
                return "";
            }
            const bool isNegation = token.is("NOT") && (i == 0 || !tokens[i - 1].is("IS"));
            if (isNegation || token.is("IN BETWEEN %") || (key == "filter" && token.is("COUNT"))) {
                m_notes.drop(key, fmt::format("StreamSQL cannot read its {}", token.text));
                return "";
            }
        }
        if (key == "filter")
            m_notes.add(key,
                        "differs in StreamSQL: != holds for a missing value, LIKE minds the letter case, and a record "
                        "that it removes moves no watermark");
        const auto field = [&](std::string_view each) {
            return key != "filter" && lowerCase(each) == "count" ? "COUNT(*)" : name(each, key);
        };
        return respell(*given, field, [&](std::string_view value) { return text(value, key); });
    }

    std::string window() {
        m_notes.carry("window.type window.size window.gap window.count window.slide");
        return std::visit([this](const auto& windows) { return this->window(windows); }, m_policy.window.geometry());
    }

    std::string window(const TumblingWindows& windows) {
        if (m_policy.time == TimeDomain::Event && m_policy.watermark.maxOutOfOrderness > kZeroDuration)
            m_notes.add("watermark.max_out_of_orderness",
                        "differs at the start: StreamSQL has no window before that of the first event");
        return fmt::format("TumblingWindow('{}')", wholeDuration(windows.size));
    }

    std::string window(const SlidingWindows& windows) {
        m_notes.add("window.slide", importing::kStreamSqlSliding);
        return fmt::format("SlidingWindow('{}', '{}')", wholeDuration(windows.size), wholeDuration(windows.slide));
    }

    std::string window(const SessionWindows& windows) {
        m_notes.add("window.gap", importing::kStreamSqlSessions);
        return fmt::format("SessionWindow('{}')", wholeDuration(windows.gap));
    }

    std::string window(const CumulatingWindows& windows) {
        m_notes.drop("window.step", "StreamSQL has no cumulating windows, so a tumbling one stands in");
        return window(TumblingWindows{windows.size});
    }

    std::string window(const CountingWindows& windows) {
        if (windows.slide != windows.count)
            m_notes.drop("window.slide", "StreamSQL's counting windows do not slide");
        return fmt::format("CountingWindow({})", windows.count);
    }

    std::string window(const GlobalWindows& /*windows*/) {
        std::string when = condition(m_policy.trigger.when, "trigger.when");
        if (const std::int64_t count = m_policy.trigger.count; count > 0) {
            m_notes.add("trigger.count", "becomes a part of TRIGGER WHEN");
            when = fmt::format("COUNT(*) >= {}{}{}", count, when.empty() ? "" : " OR ", when);
        }
        if (when.empty())
            m_notes.add("window.type", "global never fires in StreamSQL without a condition: set trigger.when");
        return when.empty() ? "GLOBAL WINDOW" : "GLOBAL WINDOW TRIGGER WHEN " + when;
    }

    std::vector<std::string> timeOptions() {
        m_notes.carry("time watermark.max_out_of_orderness watermark.idle_timeout allowed_lateness");
        const bool counts = std::holds_alternative<CountingWindows>(m_policy.window.geometry());
        if (counts && m_policy.time == TimeDomain::Event)
            m_notes.add("time", "becomes processing: StreamSQL refuses a counting window in event time");
        if (counts || m_policy.time == TimeDomain::Processing)
            return {};
        const FieldSettings& fields = m_scenario.inputs.front().fields;
        const InputSample sample = sampleOf(m_scenario.inputs.front(), 0, m_notes);
        const TimeUnit unit = sample.unitOf(fields.timeField, fields.timeUnit);
        const std::string example = sample.firstValue(fields.timeField).text;
        if (fields.timeField.empty())
            m_notes.add("time_field", "is not set: put the broker's timestamp into each record as ts");
        else if (!example.empty() && !EpochNumber::parse(example))
            m_notes.add("time_field", "holds text: give StreamSQL its times as milliseconds");
        else if (unit == TimeUnit::Microseconds || unit == TimeUnit::SpreadsheetDays)
            m_notes.add("time_unit", "is one that StreamSQL lacks, so that nothing would fire: give it milliseconds");
        else if (!parseFieldPath(fields.timeField).empty() && !sample.hasMember(fields.timeField))
            m_notes.add("time_field", "is nested, and StreamSQL would not find it: move it to the top of each record");
        else if (unit == TimeUnit::Guess)
            m_notes.add("time_unit", "cannot be guessed without records, so times are read as milliseconds");
        for (std::size_t i = 0; i < m_scenario.inputs.size(); ++i) {
            const FieldSettings& other = m_scenario.inputs[i].fields;
            if (other.timeField == fields.timeField && other.timeUnit == fields.timeUnit)
                m_notes.carry("time_field time_unit", i);
        }
        std::vector<std::string> options{
            "TIMESTAMP=" + text(fields.timeField.empty() ? "ts" : fields.timeField, "time_field"),
            fmt::format("TIMEUNIT='{}'", unit == TimeUnit::Seconds ? "ss"
                                         : unit == TimeUnit::Guess ? "ms"
                                                                   : spellingOf("time_unit", unit))};
        for (const auto& [option, span] : {std::pair("MAXOUTOFORDERNESS", m_policy.watermark.maxOutOfOrderness),
                                           {"ALLOWEDLATENESS", m_policy.allowedLateness},
                                           {"IDLETIMEOUT", m_policy.watermark.idleTimeout}}) {
            if (span > kZeroDuration)
                options.push_back(fmt::format("{}='{}'", option, wholeDuration(span)));
        }
        return options;
    }

    void noteTheRest() {
        m_notes.carry("group_by aggregates");
        m_notes.add("inputs", "do not carry over: a statement has none, and your program feeds it the records");
        for (std::size_t input = 0; input < m_scenario.inputs.size(); ++input) {
            m_notes.carrySource(input);
            m_notes.drop("partition_field partitions", "StreamSQL keeps one watermark", input);
        }
        if (!std::holds_alternative<GlobalWindows>(m_policy.window.geometry()))
            m_notes.drop("trigger.count trigger.when", "only a global window has a trigger in StreamSQL");
        m_notes.drop("watermark.idle_mode", "an idle stream's watermark follows the clock");
        m_notes.drop("join.query", "StreamSQL does not join the windows of several streams");
    }

    const Scenario& m_scenario;
    const Policy& m_policy;
    Notes& m_notes;
};

} // namespace

std::string writeStreamSql(const Scenario& scenario, Notes& notes) {
    return StatementWriter(scenario, notes).write();
}

} // namespace tidemark::exporting
