#include "audit/measure.h"

#include "audit/column_kinds.h"
#include "model/decode_plan.h"

#include <fmt/format.h>

#include <cmath>

namespace tidemark {
namespace {

bool averagesWholeNumbers(const RunCopy& run, const Aggregate& aggregate, const JobOutput::Column& column) {
    const auto isWhole = [](const std::optional<std::string>& text) {
        return !text || writtenNumberOf(*text).value_or(WrittenNumber()).isWhole;
    };
    if (aggregate.kind != AggregateKind::Avg || !std::ranges::all_of(column.cells, isWhole))
        return false;
    const std::size_t index = ValueColumns(run.policy()).indexOf(aggregate);
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        const Cell cell = run.journal.event(seq).kind == EventKind::Data ? run.journal.cells(seq)[index] : Cell();
        if (cell.isNumber() && cell.number() != std::trunc(cell.number()))
            return false;
    }
    return true;
}

} // namespace

Cell Measure::expected(const RunCopy& run, const WindowValues& result) const {
    const Cell cell = aggregate ? result.values[*aggregate] : Cell::ofNumber(static_cast<double>(result.count));
    return cell.isNumber() && dropsFractionUnder(run) ? Cell::ofNumber(std::trunc(cell.number())) : cell;
}

std::optional<WrittenNumber> Measure::numberIn(std::span<const std::size_t> rows) const {
    std::optional<WrittenNumber> total;
    for (const std::size_t row : combination == Combination::None ? rows.last(1) : rows) {
        const std::optional<std::string>& text = column->cells[row];
        if (!text)
            continue;
        const std::optional<WrittenNumber> pane = writtenNumberOf(*text);
        if (!pane)
            return std::nullopt;
        if (total && combination == Combination::Add)
            total = {total->value + pane->value, total->tolerance + pane->tolerance, total->isWhole && pane->isWhole};
        else if (!total || (pane->value < total->value) == (combination == Combination::Least))
            total = pane;
    }
    return total;
}

std::optional<std::string> Measure::actual(std::span<const std::size_t> rows) const {
    const std::optional<WrittenNumber> number = numberIn(rows);
    return number ? fmt::format(fmt::runtime(rows.size() == 1 ? "{}" : "{:.15g}"), number->value)
                  : column->cells[rows.back()];
}

double Measure::distance(const RunCopy& run, const WindowValues& result, std::span<const std::size_t> rows) const {
    const Cell ours = expected(run, result);
    if (ours.isMissing())
        return actual(rows) ? 1 : 0;
    if (ours.isText())
        return column->cells[rows.back()] == run.journal.names().text(ours.text()).text ? 0 : 1;
    const std::optional<WrittenNumber> theirs = numberIn(rows);
    if (!theirs)
        return 1;
    return theirs->is(ours.number())
               ? 0
               : std::abs(theirs->value - ours.number()) / (std::abs(theirs->value) + std::abs(ours.number()));
}

std::vector<Measure> measuresOf(const JobOutput& output, const ColumnMapping& mapping, const RunCopy& run) {
    std::vector<Measure> measures;
    if (const JobOutput::Column* column = columnOf(output, mapping, "count"))
        measures.push_back({"count", std::nullopt, column});
    const auto repeat = std::ranges::find_if(
        output.columns, [&](const JobOutput::Column& column) { return isRepeatedCount(output, column); });
    const JobOutput::Column* repeatedCount = repeat != output.columns.end() && !measures.empty() ? &*repeat : nullptr;
    for (std::size_t index = 0; const Aggregate& aggregate : run.policy().aggregates) {
        if (const auto* column = aggregate.name == "count" ? repeatedCount : columnOf(output, mapping, aggregate.name))
            measures.push_back({aggregate.name, index, column, aggregate.traits().combination,
                                averagesWholeNumbers(run, aggregate, *column)});
        ++index;
    }
    return measures;
}

} // namespace tidemark
