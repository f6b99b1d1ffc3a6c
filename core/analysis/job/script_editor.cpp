#include "analysis/job/script_editor.h"

#include "formats/scenario/job_script.h"
#include "model/text.h"
#include "plan/planner.h"
#include "syntax/tokens.h"

#include <absl/strings/str_split.h>
#include <fmt/ranges.h>

namespace tidemark {
namespace {

using Rule = syntax::Kind;
using syntax::Node;

void collect(const Node& node, Rule kind, std::vector<const Node*>& found) {
    if (node.kind == kind)
        found.push_back(&node);
    for (const Node& part : node.parts)
        collect(part, kind, found);
}

std::vector<const Node*> allOf(const Node& node, Rule kind) {
    std::vector<const Node*> found;
    collect(node, kind, found);
    return found;
}

TextEdit insertAt(std::uint32_t offset, std::string text) {
    return {{offset, offset}, std::move(text)};
}

/// Flink takes two digits unless the unit is given a precision, so the count is rounded up to a unit in which it has
/// two.
std::pair<std::int64_t, std::string> inTwoDigits(Duration span) {
    for (const auto& [length, unit] : {std::pair(kSecond, "SECOND"), {kMinute, "MINUTE"}, {kHour, "HOUR"}}) {
        if (const std::int64_t count = (span + length - Duration(1)) / length; count < 100)
            return {count, unit};
    }
    return {std::min<std::int64_t>((span + kDay - Duration(1)) / kDay, 99), "DAY"};
}

std::string intervalOf(Duration span) {
    const auto [count, unit] = inTwoDigits(span);
    return fmt::format("INTERVAL '{}' {}", count, unit);
}

std::string inWords(Duration span) {
    const auto [count, unit] = inTwoDigits(span);
    return countOf(count, lowerCase(unit));
}

bool endsWithInterval(const Node& expression) {
    return expression.is(Rule::Operator, "-") && expression.parts.size() == 2 && expression[1].kind == Rule::Interval;
}

bool callsFunction(const Expression& expression, const std::string& function) {
    return expression.name.find(function) != std::string::npos ||
           std::ranges::any_of(expression.arguments,
                               [&](const Expression& part) { return callsFunction(part, function); });
}

} // namespace

ScriptEditor::ScriptEditor(const JobPlan& job)
    : m_job(job), m_tree(syntax::parse(job.script, syntax::Dialect::Flink)) {}

std::vector<const Node*> ScriptEditor::definitionsOf(const TablePlan& table, Rule kind) const {
    std::vector<const Node*> found;
    std::string name = table.name;
    const std::vector<const Node*> statements = allOf(m_tree, Rule::CreateTable);
    for (auto statement = statements.rbegin(); statement != statements.rend(); ++statement) {
        if ((**statement)[0].parts.back().text != name)
            continue;
        collect(**statement, kind, found);
        const Node* like = (*statement)->find(Rule::Like);
        name = like != nullptr ? (*like)[0].parts.back().text : "";
    }
    return found;
}

std::vector<const Node*> ScriptEditor::partsOf(StageId stage, Rule kind) const {
    const std::uint32_t place = m_job.stages[stage].span.begin;
    const Node* smallest = &m_tree;
    for (const Node* select : allOf(m_tree, Rule::Select))
        smallest = select->span.begin <= place && place < select->span.end ? select : smallest;
    return allOf(*smallest, kind);
}

std::string ScriptEditor::breakLike(std::uint32_t offset) const {
    const std::size_t start = m_job.script.rfind('\n', offset) + 1;
    const std::string before = m_job.script.substr(start, offset - start);
    const bool hasReturns = m_job.script.find("\r\n") != std::string::npos;
    return trimmed(before).empty() ? (hasReturns ? "\r\n" : "\n") + before : " ";
}

std::optional<JobPlan> ScriptEditor::planWith(const std::vector<TextEdit>& edits) const {
    tl::expected<JobPlan, ScriptError> plan = planJob(withEdits(m_job.script, edits));
    return plan && plan->stages.size() == m_job.stages.size() ? std::optional(std::move(*plan)) : std::nullopt;
}

/// It changes the table's own option, or else the first of the settings that the script has, or else adds the last.
TextEdit ScriptEditor::setOption(const TablePlan& table, std::string_view own,
                                 std::initializer_list<std::string_view> keys, const std::string& value) const {
    const std::string quoted = inQuotes(value, '\'');
    if (const auto option = table.options.find(own); option != table.options.end())
        return {option->second.span, quoted};
    for (const std::string_view key : keys) {
        for (auto statement = m_tree.parts.rbegin(); statement != m_tree.parts.rend(); ++statement) {
            const auto equals = std::ranges::find(statement->parts, "=", &Node::text);
            if (statement->is(Rule::Other, "SET") && equals != statement->parts.end() &&
                statement->span.of(m_job.script).find(key) != std::string_view::npos)
                return {{equals[1].span.begin, statement->span.end}, quoted};
        }
    }
    const std::uint32_t start = m_tree[0].span.begin;
    return insertAt(start, fmt::format("SET '{}' = {};{}", *std::prev(keys.end()), quoted, breakLike(start)));
}

ScriptEditor::Changes ScriptEditor::setIdleTimeout(const TablePlan& table, Duration timeout) const {
    const std::int64_t seconds = std::max<std::int64_t>((timeout + kSecond / 2) / kSecond, 1);
    const std::string value =
        seconds > 99 && seconds % 60 == 0 ? fmt::format("{} min", seconds / 60) : fmt::format("{} s", seconds);
    return {{"Set the idle timeout to " + value,
             {setOption(table, "scan.watermark.idle-timeout", {"table.exec.source.idle-timeout"}, value)}}};
}

ScriptEditor::Changes ScriptEditor::setParallelism(const TablePlan& table, std::int64_t subtasks) const {
    return {{"Read with " + countOf(subtasks, "subtask"),
             {setOption(table, "scan.parallelism", {"table.exec.resource.default-parallelism", "parallelism.default"},
                        std::to_string(subtasks))}}};
}

ScriptEditor::Changes ScriptEditor::ignoreParseErrors(const TablePlan& table, bool breaksOff) const {
    const std::vector<const Node*> options = definitionsOf(table, Rule::Options);
    if (options.empty() || options.front()->parts.empty() || table.format().empty())
        return {};
    const Span last = options.front()->parts.back().span;
    std::vector<TextEdit> edits;
    std::string added;
    const auto set = [&](std::string_view name, std::string_view value) {
        const std::string key =
            fmt::format("{}{}.{}", table.options.contains("value.format") ? "value." : "", table.format(), name);
        if (const auto own = table.options.find(key); own != table.options.end())
            edits.push_back({own->second.span, std::string(value)});
        else
            added += fmt::format(",{}'{}' = {}", breakLike(last.begin), key, value);
    };
    set("ignore-parse-errors", "'true'");
    if (breaksOff && table.format() == "json")
        set("decode.json-parser.enabled", "'false'");
    edits.push_back(insertAt(last.end, added));
    return {{"Skip the records that cannot be read", edits}};
}

ScriptEditor::Changes ScriptEditor::setWait(const TablePlan& table, Duration wait) const {
    const std::vector<const Node*> watermarks = definitionsOf(table, Rule::Watermark);
    if (watermarks.empty())
        return {};
    const Node& rule = (*watermarks.front())[1];
    return {{fmt::format("Let the watermark of {} wait {}", table.name, inWords(wait)),
             {endsWithInterval(rule) ? TextEdit{rule[1].span, intervalOf(wait)}
                                     : insertAt(rule.span.end, " - " + intervalOf(wait))}}};
}

ScriptEditor::Changes ScriptEditor::guardWatermark(const TablePlan& table, const DataType& time) const {
    const std::vector<const Node*> watermarks = definitionsOf(table, Rule::Watermark);
    if (watermarks.empty() || !table.option("connector").ends_with("kafka"))
        return {};
    const Node& rule = (*watermarks.front())[1];
    const Span stamp = endsWithInterval(rule) ? rule[0].span : rule.span;
    const std::uint32_t start = watermarks.front()->span.begin;
    ScriptChange change{fmt::format("Keep the watermark of {} behind Kafka's timestamps", table.name),
                        {insertAt(start, fmt::format("kafka_time {}(3) METADATA FROM 'timestamp' VIRTUAL,{}",
                                                     time.kind == TypeKind::Timestamp ? "TIMESTAMP" : "TIMESTAMP_LTZ",
                                                     breakLike(start))),
                         {stamp, fmt::format("LEAST({}, kafka_time)", stamp.of(m_job.script))}}};
    // With SELECT *, the new column would reach the sink.
    const std::optional<JobPlan> plan = planWith(change.edits);
    return plan && plan->stages.back().columns.size() == m_job.stages.back().columns.size() ? Changes{change}
                                                                                            : Changes();
}

ScriptEditor::Changes ScriptEditor::switchTimeUnit(const TablePlan& table) const {
    Changes changes;
    for (const Node* call : definitionsOf(table, Rule::Call)) {
        const std::string function = syntax::upperCase(call->text);
        if (function == "FROM_UNIXTIME" && !call->parts.empty())
            changes.push_back({"Read the time as milliseconds",
                               {{(*call)[0].span, fmt::format("{} / 1000", (*call)[0].span.of(m_job.script))}}});
        if (function != "TO_TIMESTAMP_LTZ" || call->parts.empty() ||
            (call->parts.size() > 1 && (*call)[1].kind != Rule::Number))
            continue;
        const bool isSeconds = call->parts.size() > 1 && (*call)[1].text == "0";
        changes.push_back({isSeconds ? "Read the time as milliseconds" : "Read the time as seconds",
                           {call->parts.size() > 1 ? TextEdit{(*call)[1].span, isSeconds ? "3" : "0"}
                                                   : insertAt((*call)[0].span.end, ", 0")}});
        if (!isSeconds)
            changes.push_back({"Read the time as microseconds",
                               {{(*call)[0].span, fmt::format("{} / 1000", (*call)[0].span.of(m_job.script))}}});
    }
    return changes;
}

ScriptEditor::Changes ScriptEditor::readColumnFrom(const TablePlan& table, const std::string& column,
                                                   const std::string& field) const {
    const std::string label = fmt::format("Read {} from the field {}", column, field);
    const std::string quoted = inQuotes(field, '`');
    for (const Node* definition : definitionsOf(table, Rule::PhysicalColumn)) {
        const Node& name = (*definition)[0];
        if (name.text != column)
            continue;
        ScriptChange alias{
            label,
            {{name.span, quoted},
             insertAt(definition->span.end, fmt::format(", {} AS {}", name.span.of(m_job.script), quoted))}};
        // A computed column cannot read another, so there the name itself has to change.
        ScriptChange renaming{label};
        for (const syntax::Token& token : syntax::tokenizeCode(m_job.script, syntax::Dialect::Flink)) {
            if (token.isName() && token.text == column)
                renaming.edits.push_back({token.span, quoted});
        }
        return {planWith(alias.edits) ? alias : renaming};
    }
    return {};
}

ScriptEditor::Changes ScriptEditor::wrapJoinKey(StageId stage, const std::vector<std::string>& functions,
                                                bool isOnBoth) const {
    const auto wrapped = [&](const Node& part) {
        std::string text(part.span.of(m_job.script));
        for (const std::string& function : functions)
            text = fmt::format("{}({})", function, text);
        return TextEdit{part.span, text};
    };
    Changes changes;
    for (const Node* test : partsOf(stage, Rule::Operator)) {
        for (std::size_t side = 0; test->text == "=" && side < (isOnBoth ? 1U : 2U); ++side) {
            ScriptChange change{fmt::format("Join on {}", wrapped((*test)[side]).replacement),
                                {wrapped((*test)[side])}};
            if (isOnBoth)
                change.label += " = " + change.edits.emplace_back(wrapped((*test)[1])).replacement;
            const std::optional<JobPlan> plan = planWith(change.edits);
            const Edge left = plan && !plan->stages[stage].inputs.empty() ? plan->stages[stage].inputs.front() : Edge();
            if (left.projection && std::ranges::any_of(*left.projection, [&](const Expression& column) {
                    return callsFunction(column, functions.back());
                }))
                changes.push_back(std::move(change));
        }
    }
    return changes;
}

ScriptEditor::Changes ScriptEditor::widenBound(StageId stage, Millis excess) const {
    const auto& old = std::get<IntervalJoinPlan>(m_job.stages[stage].detail);
    const Millis bound = excess > 0 ? old.highest : old.lowest;
    const Duration length = std::abs(bound + excess) * kMillisecond;
    std::vector<TextEdit> edits;
    for (const Node* interval : partsOf(stage, Rule::Interval))
        edits.push_back({interval->span, intervalOf(length)});
    // A bound of zero has no interval yet.
    for (const Node* test : bound == 0 ? partsOf(stage, Rule::Operator) : std::vector<const Node*>()) {
        const bool isBound = test->text.find_first_of("<>") == 0 || test->text.starts_with("BETWEEN");
        for (const Node& part : std::span(test->parts).subspan(isBound ? 1 : test->parts.size())) {
            for (const char* sign : {" + ", " - "})
                edits.push_back(insertAt(part.span.end, sign + intervalOf(length)));
        }
    }
    for (const TextEdit& edit : edits) {
        const std::optional<JobPlan> plan = planWith({edit});
        const auto* join = plan ? std::get_if<IntervalJoinPlan>(&plan->stages[stage].detail) : nullptr;
        if (join != nullptr && join->lowest <= std::min(old.lowest, bound + excess + 1) &&
            join->highest >= std::max(old.highest, bound + excess - 1))
            return {{"Widen the bound to " + inWords(length), {edit}}};
    }
    return {};
}

ScriptEditor::Changes ScriptEditor::groupByBothBounds(StageId stage) const {
    Changes changes;
    for (const Node* clause : partsOf(stage, Rule::GroupBy)) {
        const auto find = [&](std::string_view name) {
            return std::ranges::find_if(clause->parts, [&](const Node& key) { return lowerCase(key.text) == name; });
        };
        const auto start = find("window_start");
        const auto end = find("window_end");
        if (start != clause->parts.end() && end == clause->parts.end())
            changes.push_back({"Group by window_end too", {insertAt(start->span.end, ", window_end")}});
        else if (start == clause->parts.end() && end != clause->parts.end())
            changes.push_back({"Group by window_start too", {insertAt(end->span.begin, "window_start, ")}});
        else if (start == clause->parts.end() && !clause->parts.empty())
            changes.push_back({"Group by window_start and window_end too",
                               {insertAt(clause->parts.back().span.end, ", window_start, window_end")}});
    }
    return changes;
}

std::string withEdits(std::string script, const std::vector<TextEdit>& edits) {
    std::vector<TextEdit> kept;
    for (const TextEdit& edit : edits) {
        const auto clashes = [&](const TextEdit& other) {
            return (edit.span.begin < other.span.end && other.span.begin < edit.span.end) ||
                   (edit.span == other.span && edit.replacement.substr(0, 20) == other.replacement.substr(0, 20));
        };
        if (std::ranges::none_of(kept, clashes))
            kept.push_back(edit);
    }
    std::ranges::stable_sort(kept, std::greater(),
                             [](const TextEdit& edit) { return std::pair(edit.span.begin, edit.span.end); });
    for (const TextEdit& edit : kept)
        script.replace(edit.span.begin, edit.span.end - edit.span.begin, edit.replacement);
    return script;
}

/// It looks a few lines ahead for the nearest line that both scripts have again, which is enough for small edits.
Fix fixBetween(const JobPlan& before, const JobPlan& after, std::string label) {
    const std::vector<std::string> old = absl::StrSplit(scriptWithoutSecrets(before), '\n');
    const std::vector<std::string> mended = absl::StrSplit(scriptWithoutSecrets(after), '\n');
    std::vector<std::string> lines;
    for (std::size_t from = 0, to = 0; from < old.size() || to < mended.size(); ++from, ++to) {
        const auto meet = [&](std::size_t gone, std::size_t come) {
            return from + gone < old.size() && to + come < mended.size()
                       ? old[from + gone] == mended[to + come]
                       : from + gone == old.size() && to + come == mended.size();
        };
        std::size_t gone = 0;
        std::size_t come = 0;
        while (!meet(gone, come))
            std::tie(gone, come) = come > 0 ? std::pair(gone + 1, come - 1) : std::pair(std::size_t{0}, gone + 1);
        for (; gone > 0; --gone)
            lines.push_back(fmt::format("- {}", trimmed(old[from++])));
        for (; come > 0; --come)
            lines.push_back(fmt::format("+ {}", trimmed(mended[to++])));
    }
    return {std::move(label), {{std::string(kJobKey), after.script}}, fmt::to_string(fmt::join(lines, "\n"))};
}

} // namespace tidemark
