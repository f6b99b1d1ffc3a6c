#include "view/listing.h"

#include "analysis/field_scan.h"
#include "view/job/stage_views.h"

#include <numeric>

namespace tidemark {
namespace {

using KeyOfRow = std::function<SortKey(std::int64_t)>;

SortKey sortKeyOfText(const std::optional<std::string>& text) {
    const std::optional<ExactNumber> number = text ? numberIn(*text) : std::nullopt;
    return number ? SortKey{static_cast<double>(*number), *text} : SortKey::of(text ? std::string_view(*text) : "");
}

/// The first part of the key.
SortKey sortKeyOfKey(KeyId key, const Names& names) {
    const std::vector<KeyPart> parts = names.keyParts(key);
    return SortKey::of(parts.empty() ? "" : parts.front().value_or(""));
}

KeyOfRow keyOfField(const RunCopy& run, const std::string& field) {
    // The keys point into the columns, so all of those stay.
    return [&run, field, columns = std::map<Seq, std::shared_ptr<const FieldColumn>>()](Seq seq) mutable {
        std::shared_ptr<const FieldColumn>& column = columns[Journal::chunkEnd(seq)];
        if (!column)
            column = fieldColumn(run, field, seq);
        return sortKeyOfText(column->values[column->codeOf(seq)]);
    };
}

KeyOfRow keyOfRecord(const RunCopy& run, const std::string& column) {
    const Journal& journal = run.journal;
    const std::map<std::string_view, KeyOfRow> keys{
        {"key",
         [&](Seq seq) {
             const Event event = journal.event(seq);
             return event.kind == EventKind::Data ? sortKeyOfKey(event.key, journal.names()) : SortKey();
         }},
        {"event time", [&](Seq seq) { return SortKey::of(journal.event(seq).time); }},
        {"delay",
         [&](Seq seq) {
             const Event event = journal.event(seq);
             return SortKey::of(elapsed(event.time, event.arrival));
         }},
        {"behind watermark",
         [&](Seq seq) { return SortKey::of(elapsed(journal.event(seq).time, run.log.whyLost(seq).watermark)); }},
        {"fate", [&](Seq seq) { return SortKey{static_cast<double>(run.log.fate(seq))}; }},
        {"record", [&](Seq seq) { return SortKey::of(journal.raw(seq).text); }},
        {"input", [&](Seq seq) { return SortKey::of(run.scenario.inputs[journal.event(seq).input].name); }},
        {"place",
         [&](Seq seq) {
             const RawRecord record = journal.raw(seq);
             return SortKey::of(record.envelope.offset.value_or(record.line));
         }},
        {"reason", [&](Seq seq) { return SortKey::of(journal.reason(seq)); }}};
    // Records are numbered in the order of their arrival.
    return keys.contains(column) ? keys.at(column) : [](Seq seq) { return SortKey::of(seq); };
}

KeyOfRow keyOfGroup(const std::vector<Group>& groups, const std::string& column) {
    return [&groups, column](std::int64_t row) {
        const Group& group = groups[static_cast<std::size_t>(row)];
        const std::array<std::pair<std::string_view, SortKey>, 9> keys{{{"rows", SortKey::of(group.events)},
                                                                        {"waiting", SortKey::of(group.late)},
                                                                        {"events", SortKey::of(group.events)},
                                                                        {"late", SortKey::of(group.late)},
                                                                        {"lost", SortKey::of(group.lost)},
                                                                        {"share lost", {group.lostShare()}},
                                                                        {"delay p50", SortKey::of(group.medianDelay)},
                                                                        {"delay p99", SortKey::of(group.longDelay)},
                                                                        {"last seen", SortKey::of(group.lastSeen)}}};
        const auto* found = std::ranges::find(keys, column, &std::pair<std::string_view, SortKey>::first);
        return found != keys.end() ? found->second : sortKeyOfText(group.name);
    };
}

std::vector<std::int64_t> numbersFrom(std::int64_t first, std::int64_t end) {
    std::vector<std::int64_t> numbers(static_cast<std::size_t>(std::max<std::int64_t>(end - first, 0)));
    std::iota(numbers.begin(), numbers.end(), first);
    return numbers;
}

/// Oldest first.
std::vector<std::int64_t> rowsOf(const RunCopy& run, TableKind table, const Matches* matches) {
    if (table == TableKind::Fired)
        return matches != nullptr ? matches->firings() : numbersFrom(run.log.firstFiring(), run.counts.fired);
    if (table == TableKind::Events)
        return matches != nullptr ? matches->records() : numbersFrom(run.journal.firstSeq(), run.until.seq + 1);
    std::vector<Seq> rows;
    run.forEach(table == TableKind::Dropped ? run.log.lostEvents() : run.log.rejectedRecords(), [&](Seq seq) {
        if (matches == nullptr || matches->has(seq))
            rows.push_back(seq);
    });
    return rows;
}

} // namespace

ListingRequest::ListingRequest(const ViewRequest& view)
    : chips(view.chips), key(view.focusId()), table(view.table), sort(view.sort),
      sortsByField(std::ranges::count(view.shownFields, view.sort.column) > 0), breakdownField(view.breakdownField),
      stage(view.stage) {}

bool ListingRequest::ordersRows() const {
    using enum TableKind;
    const bool isOfLog = table == Fired || table == Dropped || table == Rejected || table == Events;
    return table == Keys || (stage && (table == Open || table == Dropped)) ||
           (isOfLog && (isNarrowed() || !sort.column.empty()));
}

SortKey SortKey::of(Cell value, const Names& names) {
    return value.isText() ? of(names.text(value.text()).text)
                          : SortKey{value.isNumber() ? value.number() : -std::numeric_limits<double>::infinity()};
}

void sortRows(std::vector<std::int64_t>& rows, const TableSort& sort, const KeyOfRow& keyOf) {
    if (sort.column.empty())
        return;
    std::vector<std::pair<SortKey, std::int64_t>> keyed;
    keyed.reserve(rows.size());
    for (const std::int64_t row : rows)
        keyed.emplace_back(keyOf(row), row);
    std::stable_sort(keyed.begin(), keyed.end(),
                     [isDescending = sort.isDescending](const auto& one, const auto& other) {
                         const SortKey& low = isDescending ? other.first : one.first;
                         const SortKey& high = isDescending ? one.first : other.first;
                         return low.number != high.number ? low.number < high.number : low.text < high.text;
                     });
    std::ranges::transform(keyed, rows.begin(), &std::pair<SortKey, std::int64_t>::second);
}

SortKey sortKeyOfWindow(const std::string& column, const Policy& policy, const Names& names, const FiringFacts& window,
                        const std::function<Cell(std::size_t)>& valueOf) {
    if (column == "count")
        return SortKey::of(window.count);
    if (const auto aggregate = std::ranges::find(policy.aggregates, column, &Aggregate::name);
        aggregate != policy.aggregates.end())
        return SortKey::of(valueOf(static_cast<std::size_t>(aggregate - policy.aggregates.begin())), names);
    if (column == "key")
        return sortKeyOfKey(window.key, names);
    if (column == "timing")
        return {static_cast<double>(window.timing)};
    return SortKey::of(column == "fired at" ? window.at
                       : column == "window" ? extentOf(window).start
                                            : window.window.end);
}

std::optional<Listing> makeListing(const RunCopy& run, const ListingRequest& request,
                                   std::shared_ptr<const Matches> known, const Progress& progress) {
    Listing listing{request, run.until, std::move(known)};
    if (request.isNarrowed() && !listing.matches) {
        std::optional<Matches> matches = Matches::find(run, request.chips, request.key, progress);
        if (!matches)
            return std::nullopt;
        listing.matches = std::make_shared<const Matches>(std::move(*matches));
    }
    const std::string& column = request.sort.column;
    const bool isOfStage = request.stage && request.table != TableKind::Rejected;
    if (isOfStage && request.ordersRows())
        listJobRows(run, request, listing);
    else if (request.table == TableKind::Keys)
        listing.groups =
            breakDown(run, request.breakdownField, listing.matches.get(), progress).value_or(std::vector<Group>());
    if (request.table == TableKind::Keys) {
        listing.rows = numbersFrom(0, std::ssize(listing.groups));
        sortRows(listing.rows, request.sort, keyOfGroup(listing.groups, column));
    } else if (request.ordersRows() && !isOfStage) {
        listing.rows = rowsOf(run, request.table, listing.matches.get());
        std::ranges::reverse(listing.rows);
        const KeyOfRow keyOfFiring = [&](FiringId id) {
            return sortKeyOfWindow(column, run.policy(), run.journal.names(), run.log.firings()[id],
                                   [&](std::size_t aggregate) { return run.log.value(id, aggregate); });
        };
        sortRows(listing.rows, request.sort,
                 request.table == TableKind::Fired ? keyOfFiring
                 : request.sortsByField            ? keyOfField(run, column)
                                                   : keyOfRecord(run, column));
    }
    return listing;
}

} // namespace tidemark
