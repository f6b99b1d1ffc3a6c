#include "view/insight_pages.h"

#include "analysis/advice.h"
#include "analysis/comparison.h"
#include "analysis/phrases.h"
#include "analysis/true_results.h"
#include "model/text.h"
#include "model/time_text.h"
#include "view/listing.h"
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
    std::string name = fmt::format("event #{}", change.seq);
    if (const Event event = isKept ? view.journal.event(change.seq) : Event(); isKept && event.kind == EventKind::Data)
        name += fmt::format("{} at {}, {} late", ofKey(view, event.key), view.times.exact(event.time),
                            describeDuration(elapsed(event.time, event.arrival)));
    return {{name, labelOf(change.a), labelOf(change.b)},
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

TableRow groupRow(const RunView& view, const Group& group, const std::string& field) {
    return {.cells = {abridged(group.name.value_or("null"), 300), formatCount(group.events), formatCount(group.late),
                      formatCount(group.lost), formatShare(group.lostShare()), describeDuration(group.medianDelay),
                      describeDuration(group.longDelay), view.times.brief(group.lastSeen)},
            .time = kMinusInfinity,
            .tone = group.lost > 0 ? Tone::Lost : Tone::Neutral,
            .key = group.key ? std::optional(view.journal.names().referTo(*group.key)) : std::nullopt,
            .value = group.key ? std::nullopt : std::optional(chipForValue(field, group.name))};
}

void fill(TablePage& page, const RowRange& range, std::span<const std::int64_t> ids,
          const std::function<TableRow(std::size_t)>& rowOf) {
    page.rowCount = std::ssize(ids);
    for (std::int64_t row = range.first; row < std::min(page.rowCount, range.first + range.count); ++row)
        page.rows.push_back(rowOf(static_cast<std::size_t>(ids.begin()[row])));
}

void fillKeys(const RunView& view, const ViewRequest& request, const Listing* listing, TablePage& page) {
    const std::vector<std::string>& keyFields = view.scenario().groupBy;
    const std::string name = !request.breakdownField.empty() ? request.breakdownField
                             : keyFields.size() == 1         ? keyFields.front()
                                                             : "key";
    page.columns = {name, "events", "late", "lost", "share lost", "delay p50", "delay p99", "last seen"};
    page.toneColumn = 3;
    page.isPending = listing == nullptr;
    if (listing != nullptr)
        fill(page, request.rows, listing->rows, [&](std::size_t index) {
            TableRow row = groupRow(view, listing->groups[index], request.breakdownField);
            // The first group has lost the most.
            row.bar = static_cast<double>(listing->groups[index].lost) /
                      static_cast<double>(std::max<std::int64_t>(listing->groups.front().lost, 1));
            return row;
        });
}

void fillErrors(const RunView& view, const ViewRequest& request, const Insights& insights, std::size_t aggregate,
                TablePage& page) {
    page.columns = {"window", "emitted", "true value", "error", "lost"};
    page.toneColumn = 3;
    page.isPending = insights.truth == nullptr;
    if (insights.truth == nullptr)
        return;
    const std::vector<TrueResult>& windows = insights.truth->windows();
    std::vector<std::int64_t> ids;
    for (const std::size_t index : insights.truth->worstFirst(aggregate)) {
        if (insights.matches == nullptr || insights.matches->touches(windows[index].key, windows[index].window))
            ids.push_back(static_cast<std::int64_t>(index));
    }
    const ShownAggregate shown(view.policy(), aggregate);
    sortRows(ids, request.sort, [&](std::int64_t index) {
        const TrueResult& result = windows.begin()[index];
        const std::string& column = request.sort.column;
        const std::optional<WindowValues>& values = column == "emitted" ? result.emitted : result.truth;
        if (column == "emitted" || column == "true value")
            return SortKey::of(values ? shown.of(values->count, values->values) : Cell(), view.journal.names());
        return column == "error"  ? SortKey{result.error(aggregate).value_or(0)}
               : column == "lost" ? SortKey::of(result.lost)
                                  : SortKey::of(result.window.start);
    });
    fill(page, request.rows, ids, [&](std::size_t index) { return errorRow(view, windows[index], aggregate); });
}

/// The events come first, and then the windows.
void fillChanges(const RunView& view, const ViewRequest& request, const Insights& insights, std::size_t aggregate,
                 TablePage& page) {
    page.columns = {"what changed", "A (pinned)", "B (now)"};
    page.toneColumn = 2;
    if (insights.pinned == nullptr || insights.comparison == nullptr)
        return;
    const std::vector<FateChange>& events = insights.comparison->events;
    const std::vector<ResultChange>& results = insights.comparison->results;
    const Matches* matches = insights.matches;
    std::vector<std::int64_t> ids;
    for (std::int64_t index = 0; index < std::ssize(events); ++index) {
        if (matches == nullptr || matches->has(events.begin()[index].seq))
            ids.push_back(index);
    }
    for (std::int64_t index = std::ssize(events); const ResultChange& change : results) {
        if (matches == nullptr || (change.b && std::ranges::binary_search(matches->firings(), *change.b)))
            ids.push_back(index);
        ++index;
    }
    sortRows(ids, request.sort, [&](std::int64_t index) {
        if (index >= std::ssize(events) || request.sort.column == page.columns[0])
            return SortKey::of(index + std::ssize(kFates));
        const FateChange& change = events.begin()[index];
        return SortKey{static_cast<double>(request.sort.column == page.columns[1] ? change.a : change.b)};
    });
    fill(page, request.rows, ids, [&](std::size_t index) {
        return index < events.size() ? fateRow(view, events[index])
                                     : resultRow(*insights.pinned, view, results[index - events.size()], aggregate);
    });
}

} // namespace

TablePage insightPage(const RunView& view, const ViewRequest& request, const Insights& insights) {
    TablePage page{.kind = request.table, .firstRow = request.rows.first};
    const std::size_t aggregate = request.aggregate < view.policy().aggregates.size() ? request.aggregate : 0;
    if (request.table == TableKind::Keys)
        fillKeys(view, request, insights.listing, page);
    else if (request.table == TableKind::Errors)
        fillErrors(view, request, insights, aggregate, page);
    else
        fillChanges(view, request, insights, aggregate, page);
    return page;
}

} // namespace tidemark
