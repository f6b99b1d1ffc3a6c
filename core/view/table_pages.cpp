#include "view/table_pages.h"

#include "analysis/field_scan.h"
#include "analysis/phrases.h"
#include "model/text.h"
#include "model/time_text.h"
#include "view/listing.h"

#include <algorithm>

namespace tidemark {
namespace {

constexpr std::size_t kLongestCell = 300;

class TableBuilder {
public:
    TableBuilder(const RunView& view, const ViewRequest& request, const Insights& insights)
        : m_view(view), m_request(request), m_insights(insights) {
        m_page.kind = request.table;
    }

    TablePage fired(const std::optional<WindowRecord>& selected) {
        setColumns({"fired at"}, {"window", "timing", "count"}, true);
        m_page.toneColumn = hasKeys() ? 3 : 2;
        const FiringId newest = m_view.firingEnd() - 1;
        const auto rowOf = [&](FiringId id) {
            if (id < m_view.log().firstFiring())
                return forgottenRow();
            const FiringFacts& firing = m_view.log().firings()[id];
            TableRow cells = windowRow(firing, m_view.log().values(id),
                                       firing.isOnlyAtEnd ? "only at the end" : labelOf(firing.timing));
            cells.cells.insert(cells.cells.begin(), m_view.times.exact(firing.at));
            cells.tone = firing.timing == Timing::OnTime ? Tone::Neutral : toneOf(firing.timing);
            cells.firing = id;
            return cells;
        };
        const std::optional<FiringId> picked =
            selected && !selected->panes.empty() ? std::optional(selected->panes.back().firing) : std::nullopt;
        if (fillFromListing(picked, rowOf))
            return std::move(m_page);
        fill(newest + 1 - m_view.log().firstFiring(), [&](std::int64_t row) { return rowOf(newest - row); });
        if (picked)
            m_page.selectedRow = newest - *picked;
        return std::move(m_page);
    }

    /// The next to fire come first.
    TablePage open(const std::optional<WindowRecord>& selected) {
        setColumns({}, {"window", "waits for", "count"}, true);
        const std::vector<Window>& slots = m_view.engine.windows().places();
        std::vector<std::tuple<Timestamp, std::int64_t, WindowId>> order;
        for (WindowId id = 0; id < slots.size(); ++id) {
            const Window& window = slots[id];
            if (m_view.engine.isOpen(window) &&
                (m_insights.matches == nullptr || m_insights.matches->touches(window.key, window.span)))
                order.emplace_back(window.span.end, window.serial, id);
        }
        const auto at = [&](std::int64_t row) { return order.begin() + std::min(row, std::ssize(order)); };
        const RowRange rows = m_request.rows;
        std::nth_element(order.begin(), at(rows.first), order.end());
        std::partial_sort(at(rows.first), at(rows.first + rows.count), order.end());
        std::vector<std::int64_t> ids;
        ids.reserve(order.size());
        for (const auto& entry : order)
            ids.push_back(std::get<WindowId>(entry));
        sortRows(ids, m_request.sort, [&](std::int64_t id) {
            const Firing now = m_view.engine.peek(static_cast<WindowId>(id));
            return sortKeyOfWindow(m_request.sort.column, m_view.policy(), m_view.journal.names(), now,
                                   [&](std::size_t aggregate) { return now.values[aggregate]; });
        });
        fill(std::ssize(order), [&](std::int64_t row) {
            const auto id = static_cast<WindowId>(ids.begin()[row]);
            Firing now = m_view.engine.peek(id);
            now.after = m_view.position.seq;
            if (selected && selected->key == now.key && selected->extent == extentOf(now))
                m_page.selectedRow = row;
            return windowRow(now, now.values, waitOf(slots[id]));
        });
        return std::move(m_page);
    }

    TablePage dropped() {
        setColumns({"#"}, {"event time", "arrival", "delay", "behind watermark", "fate"}, false);
        m_page.toneColumn = m_page.columns.size() - 1;
        addFieldColumns();
        fillFrom(m_view.log().lostEvents(), [&](Seq seq) {
            const Timestamp time = m_view.journal.event(seq).time;
            const LossReason& reason = m_view.log().whyLost(seq);
            return eventRow(
                seq, {reason.dependsOnWatermark() ? describeDuration(elapsed(time, reason.watermark)) : "null key",
                      labelOf(m_view.log().fate(seq))});
        });
        return std::move(m_page);
    }

    TablePage rejected() {
        m_page.columns = {"#", "input", "place", "reason", "record"};
        m_page.toneColumn = 3;
        fillFrom(m_view.log().rejectedRecords(), [&](Seq seq) {
            const RawRecord raw = m_view.journal.raw(seq);
            return TableRow{{std::to_string(seq), m_view.scenario().inputs[raw.input].name,
                             abridged(describePlace(raw), kLongestCell),
                             abridged(m_view.journal.reason(seq), kLongestCell), abridged(raw.text, kLongestCell)},
                            EventRef{seq},
                            kMinusInfinity,
                            Tone::Lost};
        });
        return std::move(m_page);
    }

    TablePage events() {
        setColumns({"#"}, {"event time", "arrival", "delay", "fate"}, false);
        m_page.toneColumn = m_page.columns.size() - 1;
        addFieldColumns();
        m_page.columns.emplace_back("record");
        const auto rowOf = [&](Seq seq) {
            TableRow row = eventRow(seq, {labelOf(m_view.log().fate(seq))});
            row.cells.push_back(abridged(m_view.journal.raw(seq).text, kLongestCell));
            return row;
        };
        if (fillRecordsFromListing(rowOf))
            return std::move(m_page);
        const Seq newest = m_view.position.seq;
        fill(newest + 1 - m_view.journal.firstSeq(), [&](std::int64_t row) { return rowOf(newest - row); });
        if (const std::optional<Seq> seq = selectedRecord())
            m_page.selectedRow = newest - *seq;
        return std::move(m_page);
    }

private:
    using Cells = std::vector<std::string>;

    bool hasKeys() const { return !m_view.scenario().groupBy.empty(); }

    std::optional<Seq> selectedRecord() const {
        const auto* event = std::get_if<EventRef>(&m_request.selection);
        return event != nullptr && m_view.hasRecord(event->seq) ? std::optional(event->seq) : std::nullopt;
    }

    void setColumns(Cells beforeKey, const Cells& afterKey, bool withValues) {
        m_page.columns = std::move(beforeKey);
        if (hasKeys())
            m_page.columns.emplace_back("key");
        m_page.columns.insert(m_page.columns.end(), afterKey.begin(), afterKey.end());
        for (const Aggregate& aggregate : m_view.policy().aggregates) {
            if (withValues && !aggregate.field.empty())
                m_page.columns.push_back(aggregate.name);
        }
    }

    template <typename MakeRow>
    void fill(std::int64_t rowCount, MakeRow makeRow) {
        m_page.rowCount = std::max<std::int64_t>(rowCount, 0);
        m_page.firstRow = m_request.rows.first;
        for (std::int64_t row = m_page.firstRow; row < std::min(rowCount, m_page.firstRow + m_request.rows.count);
             ++row)
            m_page.rows.push_back(makeRow(row));
    }

    /// False if the table is neither narrowed nor sorted.
    bool fillFromListing(std::optional<std::int64_t> selected, const std::function<TableRow(std::int64_t)>& rowOf) {
        if (!ListingRequest(m_request).ordersRows())
            return false;
        m_page.isPending = m_insights.listing == nullptr;
        const std::span<const std::int64_t> ids =
            m_page.isPending ? std::span<const std::int64_t>() : m_insights.listing->rows;
        fill(std::ssize(ids), [&](std::int64_t row) { return rowOf(ids.begin()[row]); });
        if (const auto found = selected ? std::ranges::find(ids, *selected) : ids.end(); found != ids.end())
            m_page.selectedRow = found - ids.begin();
        return true;
    }

    bool fillRecordsFromListing(const std::function<TableRow(Seq)>& rowOf) {
        return fillFromListing(selectedRecord(),
                               [&](Seq seq) { return m_view.hasRecord(seq) ? rowOf(seq) : forgottenRow(); });
    }

    TableRow forgottenRow() const { return {Cells(m_page.columns.size(), "–"), {}, kMinusInfinity}; }

    /// Kafka's records are known by their place.
    bool showsPlaces() const {
        const Seq first = m_view.journal.firstSeq();
        return m_view.hasRecord(first) && m_view.journal.raw(first).envelope.offset;
    }

    void addFieldColumns() {
        if (showsPlaces())
            m_page.columns.emplace_back("place");
        m_page.columns.insert(m_page.columns.end(), m_request.shownFields.begin(), m_request.shownFields.end());
    }

    template <typename MakeRow>
    void fillFrom(const SharedLog<NotableEvent>& events, MakeRow makeRow) {
        if (fillRecordsFromListing(makeRow))
            return;
        const std::int64_t end = countThrough(events, m_view.position.seq);
        fill(end - countThrough(events, m_view.journal.firstSeq() - 1),
             [&](std::int64_t row) { return makeRow(events[end - 1 - row].seq); });
        if (const std::optional<Seq> seq = selectedRecord();
            seq && countThrough(events, *seq) > countThrough(events, *seq - 1))
            m_page.selectedRow = end - countThrough(events, *seq);
    }

    TableRow windowRow(const FiringFacts& firing, const std::vector<Cell>& values, std::string state) const {
        const TimeSpan shown = firing.window.isEndless() ? TimeSpan{firing.first, firing.last} : firing.window;
        TableRow row{{}, referTo(firing, m_view.journal.names()), shown.start};
        if (hasKeys()) {
            row.cells.push_back(abridged(m_view.keyLabel(firing.key), kLongestCell));
            row.key = m_view.journal.names().referTo(firing.key);
        }
        row.cells.insert(row.cells.end(), {shown.start <= shown.end ? narrowSpan(m_view.times, shown) : "–",
                                           std::move(state), formatCount(firing.count)});
        for (std::size_t index = 0; index < values.size(); ++index) {
            if (!m_view.policy().aggregates[index].field.empty())
                row.cells.push_back(abridged(m_view.valueText(values[index]), kLongestCell));
        }
        return row;
    }

    TableRow eventRow(Seq seq, const Cells& rest) const {
        const Event& event = m_view.journal.event(seq);
        const Fate fate = m_view.log().fate(seq);
        TableRow row{{std::to_string(seq)},
                     EventRef{seq},
                     isEvent(event) ? event.time : kMinusInfinity,
                     fate == Fate::OnTime ? Tone::Neutral : toneOf(fate)};
        if (hasKeys())
            row.cells.push_back(event.kind == EventKind::Data ? abridged(m_view.keyLabel(event.key), kLongestCell)
                                                              : "–");
        row.cells.push_back(isEvent(event) ? m_view.times.exact(event.time) : "–");
        row.cells.push_back(m_view.times.exact(event.arrival));
        row.cells.push_back(isEvent(event) ? describeDuration(elapsed(event.time, event.arrival)) : "–");
        row.cells.insert(row.cells.end(), rest.begin(), rest.end());
        if (hasKeys() && event.kind == EventKind::Data)
            row.key = m_view.journal.names().referTo(event.key);
        if (showsPlaces())
            row.cells.push_back(abridged(describePlace(m_view.journal.raw(seq)), kLongestCell));
        if (m_request.shownFields.empty())
            return row;
        const auto fields = fieldsOfRecord(m_view.scenario(), m_view.journal, seq);
        for (const std::string& name : m_request.shownFields) {
            const auto field = std::ranges::find(fields, name, &std::pair<std::string, std::string>::first);
            row.cells.push_back(field != fields.end() ? abridged(field->second, kLongestCell) : "–");
        }
        return row;
    }

    std::string waitOf(const Window& window) const {
        if (const std::int64_t full = m_view.windowTraits().eventsPerFiring; full > 0)
            return countOf(full - window.events, "more event");
        if (window.span.isEndless())
            return "a trigger";
        const Timestamp watermark = m_view.engine.watermark(window.task);
        if (!isFinite(watermark))
            return "a watermark";
        return describeDuration(elapsed(watermark, window.span.end)) + (m_view.usesEventTime() ? " of watermark" : "");
    }

    const RunView& m_view;
    const ViewRequest& m_request;
    const Insights& m_insights;
    TablePage m_page;
};

} // namespace

std::string narrowSpan(const TimeDisplay& times, const TimeSpan& span) {
    const std::string start = times.brief(span.start);
    const std::string end = times.brief(span.end);
    const std::size_t seconds = start.rfind(':');
    const bool isSameMinute = seconds != std::string::npos && end.starts_with(start.substr(0, seconds + 1));
    return isSameMinute ? start + " – " + end.substr(seconds) : times.span(span);
}

TablePage tablePage(const RunView& view, const ViewRequest& request, const std::optional<WindowRecord>& window,
                    const Insights& insights) {
    TableBuilder builder(view, request, insights);
    switch (request.table) {
    case TableKind::Fired:
        return builder.fired(window);
    case TableKind::Open:
        return builder.open(window);
    case TableKind::Dropped:
        return builder.dropped();
    case TableKind::Rejected:
        return builder.rejected();
    default:
        break;
    }
    return builder.events();
}

} // namespace tidemark
