#include "formats/output/job_writer.h"

#include "formats/output/escaping.h"
#include "formats/output/flink_json.h"
#include "formats/output/json_line.h"
#include "model/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace tidemark {
namespace {} // namespace

std::vector<std::string> madeUpTables(const Scenario& scenario) {
    std::vector<std::string> names;
    for (const InputSettings& input : scenario.inputs) {
        if (input.fields.readBy == ReadBy::MadeUp)
            names.push_back(input.name);
    }
    return names;
}

std::optional<std::string> tableOfStage(const JobPlan& job, StageId stage) {
    const StagePlan::Detail& detail = job.stages[stage].detail;
    if (const auto* source = std::get_if<SourcePlan>(&detail))
        return job.tables[source->table].name;
    const auto* sink = std::get_if<SinkPlan>(&detail);
    return sink != nullptr ? sink->table : std::nullopt;
}

JobWriter::JobWriter(const OutputContext& context, std::ostream& out)
    : m_context(context), m_job(*context.scenario.policy.job), m_out(out), m_madeUp(madeUpTables(context.scenario)),
      m_widths(m_job.stages.size()) {
    for (const StagePlan& stage : m_job.stages) {
        for (const Column& column : stage.columns) {
            if (std::holds_alternative<SinkPlan>(stage.detail) && std::ranges::count(m_columns, column.name) == 0)
                m_columns.push_back(column.name);
        }
    }
}

void JobWriter::row(StageId sink, RowKind kind, const Values& values, Timestamp at) {
    const std::vector<Column>& columns = m_job.stages[sink].columns;
    const std::optional<std::string>& table = std::get<SinkPlan>(m_job.stages[sink].detail).table;
    const char* sign = signOf(kind);
    if (m_context.options.format == OutputFormat::JsonLines) {
        JsonLine line(m_context, "row");
        line.time("at", at).text("sink", table).text("kind", sign).beginObject("values");
        std::string json;
        for (std::size_t index = 0; index < columns.size(); ++index, json.clear()) {
            appendFlinkJson(json, values[index], columns[index].type);
            line.literal(columns[index].name, json);
        }
        (m_madeUp.empty() ? line : line.end().literal("made_up", "true")).writeTo(m_out);
    } else if (m_context.options.format == OutputFormat::Csv) {
        Cells cells(m_columns.size());
        for (std::size_t index = 0; index < columns.size(); ++index)
            cells.begin()[std::ranges::find(m_columns, columns[index].name) - m_columns.begin()] =
                spellValue(values[index], columns[index].type);
        writeCsv({"row", m_context.time(at), table.value_or(""), sign}, cells, m_madeUp.empty() ? "" : "made up");
    } else {
        Cells cells{m_context.time(at), sign};
        for (std::size_t index = 0; index < columns.size(); ++index)
            cells.push_back(values[index].isNull() ? "NULL" : spellValue(values[index], columns[index].type));
        writeAligned(sink, cells);
    }
}

void JobWriter::stage(StageId stage, const NamedCounts& counts, Timestamp watermark) {
    const StagePlan& plan = m_job.stages[stage];
    const int number = locate(m_job.script, plan.span.begin).line;
    const std::optional<std::string> table = tableOfStage(m_job, stage);
    if (m_context.options.format != OutputFormat::JsonLines) {
        writeCounts("stage", fmt::format("{} {}{}, line {}: ", stage, plan.kind(), table ? " " + *table : "", number),
                    counts, isFinite(watermark) ? " watermark=" + m_context.time(watermark) : "");
        return;
    }
    JsonLine line(m_context, "stage");
    line.number("id", stage).text("kind", plan.kind()).number("line", number).text("table", table);
    for (const auto& [name, count] : counts)
        line.number(name, count);
    line.time("watermark", watermark).writeTo(m_out);
}

void JobWriter::summary(const NamedCounts& counts, bool hasStopped) {
    if (m_context.options.format != OutputFormat::JsonLines) {
        writeCounts("summary", "", counts,
                    (hasStopped ? " stopped" : "") +
                        (m_madeUp.empty() ? "" : fmt::format(" made_up={}", fmt::join(m_madeUp, ","))));
        return;
    }
    JsonLine line(m_context, "summary");
    for (const auto& [name, count] : counts)
        line.number(name, count);
    line.literal("stopped", hasStopped ? "true" : "false").beginArray("made_up");
    for (const std::string& table : m_madeUp)
        line.text({}, table);
    line.writeTo(m_out);
}

void JobWriter::writeCounts(std::string_view type, const std::string& before, const NamedCounts& counts,
                            const std::string& after) {
    Cells fields;
    for (const auto& [name, count] : counts) {
        if (count != 0 || fields.size() < 2)
            fields.push_back(fmt::format("{}={}", name, count));
    }
    const std::string detail = fmt::format("{}{}{}", before, fmt::join(fields, " "), after);
    if (m_context.options.format == OutputFormat::Csv)
        writeCsv({std::string(type), "", "", ""}, Cells(m_columns.size()), detail);
    else
        m_out << fmt::format("{}{:9} {}\n", std::exchange(m_lastSink, {}) ? "\n" : "", type, printable(detail));
}

void JobWriter::writeCsv(Cells front, const Cells& values, const std::string& detail) {
    if (!std::exchange(m_hasHeader, true))
        writeCsv({"type", "at", "sink", "kind"}, m_columns, "detail");
    front.insert(front.end(), values.begin(), values.end());
    front.push_back(detail);
    std::ranges::transform(front, front.begin(), csvCell);
    m_out << fmt::format("{}\n", fmt::join(front, ","));
}

void JobWriter::writeAligned(StageId sink, const Cells& cells) {
    std::vector<std::size_t>& widths = m_widths[sink];
    widths.resize(cells.size());
    if (m_lastSink != sink) {
        const std::string title = tableOfStage(m_job, sink).value_or("The query's result");
        m_out << (std::exchange(m_lastSink, sink) ? "\n" : "") << printable(title)
              << (m_madeUp.empty() ? ":\n" : ", from made-up rows:\n");
        Cells header{"at", "kind"};
        for (const Column& column : m_job.stages[sink].columns)
            header.push_back(column.name);
        alignedLine(cells, widths);
        m_out << trimmed(alignedLine(header, widths)) << '\n';
    }
    m_out << trimmed(alignedLine(cells, widths)) << '\n';
}

} // namespace tidemark
