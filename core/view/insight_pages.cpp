#include "view/insight_pages.h"

#include "analysis/comparison.h"
#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "model/text.h"
#include "view/table_pages.h"
#include "view/window_labels.h"

namespace tidemark {
namespace {

std::string windowName(const RunView& view, KeyId key, const TimeSpan& window) {
    return (view.scenario().groupBy.empty() ? "" : abridged(view.keyLabel(key), 60) + "  ") +
           narrowSpan(view.times, window);
}

TableRow errorRow(const RunView& view, const TrueResult& result, std::size_t aggregate) {
    const ShownAggregate shown(view.policy(), aggregate);
    const auto text = [&](const WindowValues& window) {
        return abridged(view.valueText(shown.of(window.count, window.values)), 60);
    };
    std::string error = "–";
    if (const std::optional<double> amount = result.error(aggregate); amount && result.emitted)
        error = (*amount > 0 ? "+" : "") + formatValue(*amount);
    return {{windowName(view, result.key, result.window), result.emitted ? text(*result.emitted) : "never fired",
             result.truth ? text(*result.truth) : "unknown", error, formatCount(result.lost)},
            EventRef{result.firstLost},
            result.window.start,
            Tone::Lost};
}

TableRow fateRow(const RunView& view, const FateChange& change) {
    const bool isKept = view.journal.contains(change.seq);
    return {{fmt::format("event #{}", change.seq), labelOf(change.a), labelOf(change.b)},
            EventRef{change.seq},
            isKept ? view.journal.event(change.seq).time : kMinusInfinity,
            toneOf(change.b)};
}

TableRow resultRow(const RunView& a, const RunView& b, const ResultChange& change, std::size_t aggregate) {
    const auto isKept = [](const RunView& view, std::optional<FiringId> id) {
        return id && *id >= view.log().firstFiring();
    };
    const auto text = [&](const RunView& view, std::optional<FiringId> id) {
        const ShownAggregate shown(view.policy(), aggregate);
        if (!isKept(view, id))
            return std::string("no result");
        const WindowValues result = view.log().result(*id);
        return shown.label(view, shown.of(result.count, result.values));
    };
    TableRow row{{"–", text(a, change.a), text(b, change.b)}, {}, kMinusInfinity};
    const bool isInB = isKept(b, change.b);
    if (!isInB && !isKept(a, change.a))
        return row;
    const FiringFacts& firing = isInB ? b.log().firings()[*change.b] : a.log().firings()[*change.a];
    row.cells.front() = windowName(isInB ? b : a, firing.key, extentOf(firing));
    row.target = isInB ? Selection(referTo(firing, b.journal.names())) : Selection(extentOf(firing));
    row.time = extentOf(firing).start;
    return row;
}

} // namespace

TablePage insightPage(const RunView& view, const ViewRequest& request, const Insights& insights) {
    TablePage page{.kind = request.table, .firstRow = request.rows.first};
    const std::size_t aggregate = request.aggregate < view.policy().aggregates.size() ? request.aggregate : 0;
    std::function<TableRow(std::size_t)> rowAt;
    if (request.table == TableKind::Errors) {
        page.columns = {"window", "emitted", "true", "error", "lost"};
        page.toneColumn = 3;
        page.rowCount = insights.truth != nullptr ? std::ssize(insights.truth->windows()) : 0;
        rowAt = [&](std::size_t row) {
            return errorRow(view, insights.truth->windows()[insights.truth->worstFirst(aggregate)[row]], aggregate);
        };
    } else {
        const Comparison* changes = insights.pinned != nullptr ? insights.comparison : nullptr;
        page.columns = {"what changed", "A (pinned)", "B (now)"};
        page.toneColumn = 2;
        page.rowCount = changes != nullptr ? std::ssize(changes->events) + std::ssize(changes->results) : 0;
        rowAt = [&, changes](std::size_t row) {
            return row < changes->events.size()
                       ? fateRow(view, changes->events[row])
                       : resultRow(*insights.pinned, view, changes->results[row - changes->events.size()], aggregate);
        };
    }
    for (std::int64_t row = page.firstRow; row < std::min(page.rowCount, page.firstRow + request.rows.count); ++row)
        page.rows.push_back(rowAt(static_cast<std::size_t>(row)));
    return page;
}

} // namespace tidemark
