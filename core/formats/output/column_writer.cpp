#include "formats/output/column_writer.h"

#include "formats/output/escaping.h"
#include "formats/output/join_output.h"
#include "model/text.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace tidemark {
namespace {

using Cells = std::vector<std::string>;

Cells joined(std::initializer_list<Cells> groups) {
    Cells cells;
    for (const Cells& group : groups)
        cells.insert(cells.end(), group.begin(), group.end());
    return cells;
}

} // namespace

void ColumnWriter::result(const Firing& firing, std::optional<Timestamp> retractedAt) {
    Row row{.type = retractedAt ? "retract" : "fired",
            .at = m_context.time(retractedAt.value_or(firing.at)),
            .key = keyCells(firing.key),
            .start = m_context.time(firing.window.start),
            .end = m_context.time(firing.window.end),
            .timing = std::string(nameOf(firing.timing)),
            .cause = std::string(nameOf(firing.cause)),
            .pane = std::to_string(firing.pane),
            .watermark = m_context.time(firing.watermark),
            .count = std::to_string(firing.count),
            .first = m_context.time(firing.first),
            .last = m_context.time(firing.last)};
    for (const Cell value : firing.values)
        row.values.push_back(m_context.value(value));
    if (m_context.options.members)
        row.detail = fmt::format("members {}", fmt::join(firing.members, " "));
    if (firing.join) {
        row.detail += (row.detail.empty() ? "" : "; ") + describeJoin(*firing.join);
        row.record = firing.join->rows.empty() ? "" : rowsAsJson(*firing.join);
    }
    write(std::move(row));
}

void ColumnWriter::loss(const Loss& loss, const Event& event, const RawRecord& record) {
    Row row{.type = std::string(nameOf(loss.fate)),
            .at = m_context.time(event.arrival),
            .key = keyCells(event.key),
            .watermark = m_context.time(loss.reason.watermark),
            .seq = std::to_string(loss.seq),
            .time = m_context.time(event.time),
            .record = std::string(record.text),
            .delay = fmt::format("{}", toSeconds(elapsed(event.time, event.arrival)))};
    if (!loss.windows.empty())
        row.detail = fmt::format("refused by {} from {} to {}", countOf(std::ssize(loss.windows), "window"),
                                 m_context.time(loss.windows.front().start), m_context.time(loss.windows.back().end));
    if (record.envelope.offset)
        row.detail += (row.detail.empty() ? "" : "; ") + describePlace(record);
    write(std::move(row));
}

void ColumnWriter::rejection(Seq seq, Timestamp at, const RawRecord& record, std::string_view reason) {
    write({.type = "rejected",
           .at = m_context.time(at),
           .seq = std::to_string(seq),
           .detail =
               fmt::format("{} {}: {}", m_context.scenario.inputs[record.input].name, describePlace(record), reason),
           .record = std::string(record.text)});
}

void ColumnWriter::summary(const Counts& counts) {
    Cells fields;
    for (const auto& [name, count] : summaryFields(counts))
        fields.push_back(fmt::format("{}={}", name, count));
    const std::string detail = fmt::to_string(fmt::join(fields, " "));
    if (m_context.options.format == OutputFormat::Csv)
        write({.type = "summary", .detail = detail});
    else
        m_out << "summary   " << detail << '\n';
}

void ColumnWriter::finish() {
    if (!std::exchange(m_hasHeader, true))
        write(header());
}

ColumnWriter::Row ColumnWriter::header() const {
    Row row{"type",   "at",     m_context.scenario.groupBy,
            "start",  "end",    "timing",
            "cause",  "pane",   "watermark",
            "count",  "first",  "last",
            {},       "seq",    "time",
            "detail", "record", "delay_s"};
    for (const Aggregate& aggregate : m_context.scenario.policy.aggregates)
        row.values.push_back(aggregate.name);
    return row;
}

std::vector<std::string> ColumnWriter::keyCells(KeyId key) const {
    Cells cells;
    for (const KeyPart& part : m_context.names.keyParts(key))
        cells.emplace_back(part.value_or(""));
    return cells;
}

void ColumnWriter::write(Row row) {
    if (!std::exchange(m_hasHeader, true))
        write(header());
    row.key.resize(m_context.scenario.groupBy.size());
    row.values.resize(m_context.scenario.policy.aggregates.size());
    if (m_context.options.format == OutputFormat::Csv)
        writeCsv(row);
    else
        writeAligned(row);
}

void ColumnWriter::writeCsv(const Row& row) {
    Cells cells =
        joined({{row.type, row.at},
                row.key,
                {row.start, row.end, row.timing, row.cause, row.pane, row.watermark, row.count, row.first, row.last},
                row.values,
                {row.seq, row.time, row.detail, row.record}});
    if (m_context.options.only == RecordChoice::Lost)
        cells.push_back(row.delay);
    std::ranges::transform(cells, cells.begin(), csvCell);
    m_out << fmt::format("{}\n", fmt::join(cells, ","));
}

void ColumnWriter::writeAligned(const Row& row) {
    const bool isHeader = m_widths.empty();
    if (isHeader) {
        const std::size_t time = m_context.options.times == TimeStyle::Iso ? 24 : 13;
        m_widths = {8, time};
        m_widths.insert(m_widths.end(), row.key.size(), 10);
        m_widths.insert(m_widths.end(), {time, time, 7, 5});
        m_widths.insert(m_widths.end(), row.values.size(), 8);
    }
    const Cells cells = joined({{row.type, row.at}, row.key, {row.start, row.end, row.timing, row.count}, row.values});
    std::string line = alignedLine(cells, m_widths);
    if (!isHeader && !row.seq.empty())
        line += fmt::format("#{} ", row.seq) + (row.time.empty() ? "" : fmt::format("event time {} ", row.time));
    m_out << trimmed(line + printable(row.seq.empty() ? row.detail + " " + row.record : row.detail)) << '\n';
}

} // namespace tidemark
