#pragma once

#include "analysis/breakdown.h"
#include "view/view_request.h"

namespace tidemark {

/// The part of a view's request that takes a pass over all records.
struct ListingRequest {
    std::vector<Chip> chips;
    std::optional<KeyId> key;
    TableKind table;
    TableSort sort;
    bool sortsByField;
    std::string breakdownField;
    /// Set for a job.
    std::optional<std::uint32_t> stage;

    explicit ListingRequest(const ViewRequest& view);

    bool isNarrowed() const { return key || !chips.empty(); }
    bool searchesAs(const ListingRequest& other) const { return chips == other.chips && key == other.key; }

    /// The table's rows cannot be read off the log as they are.
    bool ordersRows() const;

    bool operator==(const ListingRequest&) const = default;
};

/// What the search found, and the rows of the table in their order. It is worked out on another thread.
struct Listing {
    ListingRequest request;
    Position position;
    /// Null unless it is narrowed.
    std::shared_ptr<const Matches> matches;
    /// Records or firings; for the Keys table, places in `groups`.
    std::vector<std::int64_t> rows;
    std::vector<Group> groups;
};

/// `known` is what the same search found at the same position, if it has been made. None if it was cancelled.
std::optional<Listing> makeListing(const RunCopy& run, const ListingRequest& request,
                                   std::shared_ptr<const Matches> known, const Progress& progress);

/// Numbers come before texts.
struct SortKey {
    double number = 0;
    std::string_view text;

    static SortKey of(std::string_view words) { return {std::numeric_limits<double>::infinity(), words}; }
    static SortKey of(std::int64_t count) { return {static_cast<double>(count)}; }
    static SortKey of(Duration span) { return of(span.count()); }
    static SortKey of(Timestamp time) { return of(toMicros(time)); }
    static SortKey of(Cell value, const Names& names);
};

/// Rows with equal keys keep their order.
void sortRows(std::vector<std::int64_t>& rows, const TableSort& sort,
              const std::function<SortKey(std::int64_t)>& keyOf);

/// The key of a window's row, for the columns that all tables of windows have.
SortKey sortKeyOfWindow(const std::string& column, const Policy& policy, const Names& names, const FiringFacts& window,
                        const std::function<Cell(std::size_t)>& valueOf);

} // namespace tidemark
