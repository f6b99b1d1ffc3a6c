#include "formats/output/result_writer.h"

#include "formats/output/column_writer.h"
#include "formats/output/json_lines_writer.h"
#include "model/time_text.h"

namespace tidemark {

std::string OutputContext::time(Timestamp time) const {
    if (!isFinite(time))
        return {};
    return options.times == TimeStyle::Iso ? formatIso(time) : formatMillis(time);
}

std::string OutputContext::value(Cell cell) const {
    if (cell.isMissing())
        return {};
    return cell.isNumber() ? fmt::format("{}", cell.number()) : names.text(cell.text()).text;
}

std::unique_ptr<ResultWriter> makeResultWriter(const OutputContext& context, std::ostream& out) {
    if (context.options.format == OutputFormat::JsonLines)
        return std::make_unique<JsonLinesWriter>(context, out);
    return std::make_unique<ColumnWriter>(context, out);
}

std::vector<std::pair<std::string_view, std::int64_t>> summaryFields(const Counts& counts) {
    std::vector<std::pair<std::string_view, std::int64_t>> fields{{"records", counts.records}};
    for (const Fate fate : kFates)
        fields.emplace_back(nameOf(fate), counts.of(fate));
    fields.emplace_back("out_of_order", counts.outOfOrder);
    fields.emplace_back("fired", counts.fired);
    fields.emplace_back("fired_at_end", counts.firedAtEnd);
    fields.emplace_back("open_windows", counts.openWindows);
    if (counts.tombstones > 0)
        fields.emplace_back("tombstones", counts.tombstones);
    return fields;
}

} // namespace tidemark
