#include "exchange/export/snippets.h"

#include "exchange/export/flink_sql_table.h"
#include "exchange/export/writers.h"
#include "model/condition_tree.h"
#include "model/condition_values.h"
#include "model/text.h"

namespace tidemark::exporting {
namespace {

using JavaField = std::function<std::string(const std::string&, bool)>;

/// Puts an operation's operands together. They are Java already, and `ofText` says whether they are texts.
std::optional<std::string> shortJavaOperation(condition::Operation operation, const std::vector<std::string>& parts,
                                              bool ofText) {
    using enum condition::Operation;
    static const std::map<condition::Operation, std::string> kSigns{
        {And, " && "}, {Or, " || "},          {Equal, " == "},  {NotEqual, " != "},
        {Less, " < "}, {LessOrEqual, " <= "}, {Greater, " > "}, {GreaterOrEqual, " >= "},
        {Add, " + "},  {Subtract, " - "},     {Multiply, " * "}};
    if (parts.empty())
        return std::nullopt;
    if (operation == Not || operation == IsNull)
        return operation == Not ? "!" + parts.front() : parts.front() + " == null";
    if (!ofText && kSigns.contains(operation))
        return joined(parts, kSigns.at(operation));
    if (!ofText || (operation != Equal && operation != NotEqual && operation != In))
        return std::nullopt;
    return fmt::format("{}Arrays.asList({}).contains({})", operation == NotEqual ? parts.front() + " != null && !" : "",
                       joined({parts.begin() + 1, parts.end()}, ", "), parts.front());
}

std::optional<std::string> shortJava(const condition::Node& node, const condition::Tree& tree, const JavaField& field,
                                     bool isText) {
    using enum condition::Operation;
    if (node.operation == Variable)
        return field(tree.variables[node.variable], isText);
    if (node.operation == Number || node.operation == Text)
        return node.operation == Text ? javaString(node.text)
                                      : condition::spell(node.number) + (std::abs(node.number) > 2e9 ? "d" : "");
    const bool ofText =
        node.operation == IsNull || std::ranges::count(node.operands, Text, &condition::Node::operation) > 0;
    std::vector<std::string> parts;
    for (const condition::Node& operand : node.operands) {
        const std::optional<std::string> part = shortJava(operand, tree, field, ofText);
        if (!part)
            return std::nullopt;
        parts.push_back(operand.operands.empty() ? *part : "(" + *part + ")");
    }
    return shortJavaOperation(node.operation, parts, ofText);
}

std::string javaDuration(Duration span) {
    for (const auto& [unit, name] : {std::pair(kHour, "Hours"), {kMinute, "Minutes"}, {kSecond, "Seconds"}}) {
        if (span % unit == kZeroDuration && span < 1'000'000 * unit)
            return span == kZeroDuration ? "Duration.ZERO" : fmt::format("Duration.of{}({})", name, span / unit);
    }
    return fmt::format("Duration.ofMillis({}L)", std::chrono::ceil<std::chrono::milliseconds>(span).count());
}

/// A job has its own classes, so a field goes by the last part of its path.
std::string memberOf(std::string_view field) {
    return onOneLine(field.substr(field.rfind('.') + 1));
}

class SnippetWriter {
public:
    explicit SnippetWriter(const Scenario& scenario)
        : m_scenario(scenario), m_policy(scenario.policy), m_watermark(m_policy.watermark),
          m_fields(scenario.inputs.front().fields),
          m_time(memberOf(m_fields.timeField.empty() ? "ts" : m_fields.timeField)) {}

    std::string flink() const {
        std::string text = javaFilter("e", "e." + m_time);
        text +=
            fmt::format(".assignTimestampsAndWatermarks(WatermarkStrategy\n    .<Event>forBoundedOutOfOrderness({})\n",
                        javaDuration(m_watermark.maxOutOfOrderness));
        if (m_watermark.idleTimeout > kZeroDuration)
            text += fmt::format("    .withIdleness({})\n", javaDuration(m_watermark.idleTimeout));
        text += fmt::format("    .withTimestampAssigner((e, previous) -> e.{}))\n", javaComments(m_time));
        return text + fmt::format("// After keyBy and window:\n.allowedLateness({})\n",
                                  javaDuration(m_policy.allowedLateness));
    }

    std::string flinkSql() const {
        const auto name = [](std::string_view field) { return flinkSqlAlias(memberOf(field)); };
        std::string text = fmt::format("-- In CREATE TABLE:\nWATERMARK FOR {0} AS {0} - {1}\n", name(m_time),
                                       flinkSqlInterval(wholeWait(m_policy)));
        if (m_watermark.idleTimeout > kZeroDuration)
            text += fmt::format("SET 'table.exec.source.idle-timeout' = '{} ms';\n",
                                m_watermark.idleTimeout / kMillisecond);
        if (m_scenario.filter || m_watermark.maxFutureSkew > kZeroDuration)
            text += "-- A WHERE runs after the watermark. To keep a wrong clock from it, filter into another topic, "
                    "and read that:\n";
        if (m_scenario.filter)
            text += fmt::format("WHERE {}\n", respell(*m_scenario.filter, name, flinkSqlString));
        if (m_watermark.maxFutureSkew > kZeroDuration)
            text += fmt::format("{} {} <= CURRENT_TIMESTAMP + {}\n", m_scenario.filter ? "AND" : "WHERE", name(m_time),
                                flinkSqlInterval(m_watermark.maxFutureSkew));
        return text;
    }

    std::string spark() const {
        std::string text =
            m_scenario.filter ? fmt::format(".filter({})\n", yamlString(sparkCondition(*m_scenario.filter))) : "";
        if (m_watermark.maxFutureSkew > kZeroDuration)
            text += fmt::format(".filter({})\n",
                                yamlString(fmt::format("{} <= current_timestamp() + INTERVAL {} MILLISECONDS",
                                                       sparkName(m_time), m_watermark.maxFutureSkew / kMillisecond)));
        if (!text.empty())
            text =
                "# Spark moves a filter on the watermark's own column behind the watermark. So let these lines read\n"
                "# the raw field, and parse a new column from it for withWatermark.\n" +
                text;
        return text + fmt::format(".withWatermark({}, {})\n.groupBy({}, ...)\n", yamlString(m_time),
                                  sparkInterval(wholeWait(m_policy)), sparkWindow(m_policy.window, m_time));
    }

    std::string kafkaStreams() const {
        return javaFilter("(key, e)", "e." + m_time) +
               fmt::format(".groupByKey()\n.windowedBy({})\n", kafkaStreamsWindows(m_policy));
    }

private:
    std::string javaFilter(std::string_view parameters, const std::string& time) const {
        std::string text;
        if (m_scenario.filter) {
            // The job has no field for the arrival, but it has a clock.
            const auto field = [&](const std::string& name, bool) {
                return name == m_fields.arrivalField && m_fields.timeUnit == TimeUnit::Milliseconds
                           ? "System.currentTimeMillis()"
                           : "e." + javaComments(memberOf(name));
            };
            const std::optional<std::string> test = shortJavaCondition(*m_scenario.filter, field);
            text = test ? fmt::format(".filter({} -> {})\n", parameters, *test)
                        : javaComments("// First keep only: " + onOneLine(m_scenario.filter->text()) + "\n");
            if (text.find("currentTimeMillis") != std::string::npos)
                text.insert(
                    0, "// The clock stands in for the arrival. For a backlog, use the record's Kafka timestamp.\n");
        }
        if (m_watermark.maxFutureSkew > kZeroDuration)
            text += fmt::format(".filter({} -> {} <= System.currentTimeMillis() + {}L)\n", parameters,
                                javaComments(time), m_watermark.maxFutureSkew / kMillisecond);
        return text;
    }

    const Scenario& m_scenario;
    const Policy& m_policy;
    const WatermarkSettings& m_watermark;
    const FieldSettings& m_fields;
    std::string m_time;
};

} // namespace

std::optional<std::string> shortJavaCondition(const Condition& filter, const JavaField& field) {
    const condition::Tree tree = condition::parseTree(filter.text(), Condition::Subject::Fields).value();
    return tree.root.operands.empty() ? std::nullopt : shortJava(tree.root, tree, field, false);
}

std::string sparkName(std::string_view name) {
    return inQuotes(name, '`');
}

std::string sparkCondition(const Condition& filter) {
    return respell(filter, sparkName, [](std::string_view text) {
        return "'" + replaced(replaced(std::string(text), "\\", "\\\\"), "'", "\\'") + "'";
    });
}

std::string sparkInterval(Duration span) {
    const bool isWhole = span % kSecond == kZeroDuration;
    return fmt::format(R"("{} {}")",
                       isWhole ? span / kSecond : std::chrono::ceil<std::chrono::milliseconds>(span).count(),
                       isWhole ? "seconds" : "milliseconds");
}

std::string sparkWindow(const WindowSettings& window, std::string_view column) {
    if (window.traits().merges)
        return fmt::format("F.session_window({}, {})", yamlString(column), sparkInterval(window.gap));
    const Duration size = window.isTimed() ? window.size : kMinute;
    const Duration slide = window.slide > kZeroDuration ? std::min(window.slide, size) : size;
    return fmt::format("F.window({}, {}, {}, {})", yamlString(column), sparkInterval(size), sparkInterval(slide),
                       sparkInterval(Duration(floorMod(window.offset.count(), slide.count()))));
}

std::string kafkaStreamsWindows(const Policy& policy) {
    const WindowSettings& window = policy.window;
    if (window.traits().merges)
        return fmt::format("SessionWindows.ofInactivityGapAndGrace({}, {})", javaDuration(window.gap),
                           javaDuration(wholeWait(policy)));
    const bool hops = window.slide > kZeroDuration && window.slide < window.size;
    return fmt::format("TimeWindows.ofSizeAndGrace({}, {}){}", javaDuration(window.isTimed() ? window.size : kMinute),
                       javaDuration(wholeWait(policy)),
                       hops ? fmt::format(".advanceBy({})", javaDuration(window.slide)) : "");
}

std::string writeSnippet(const Scenario& scenario, ExportTarget target) {
    const SnippetWriter writer(scenario);
    const std::string_view mark = target == ExportTarget::Spark ? "#" : target == ExportTarget::FlinkSql ? "--" : "//";
    std::string remarks;
    if (scenario.policy.watermark.maxFutureSkew > kZeroDuration)
        remarks += fmt::format(
            "{} This engine has no future guard. The filter stands in, but it also discards those events.\n", mark);
    if (target == ExportTarget::Flink)
        return remarks + writer.flink();
    if (scenario.policy.allowedLateness > kZeroDuration)
        remarks += fmt::format("{} This engine has no allowed lateness, so that is added to the wait.\n", mark);
    if (scenario.policy.watermark.idleTimeout > kZeroDuration && target != ExportTarget::FlinkSql)
        remarks +=
            fmt::format("{} This engine has no idle timeout, since no quiet partition holds the others back.\n", mark);
    return remarks + (target == ExportTarget::FlinkSql ? writer.flinkSql()
                      : target == ExportTarget::Spark  ? writer.spark()
                                                       : writer.kafkaStreams());
}

} // namespace tidemark::exporting
