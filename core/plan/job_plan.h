#pragma once

#include "language/aggregates.h"
#include "model/engine_settings.h"
#include "model/window_geometry.h"

#include <map>

namespace tidemark {

using StageId = std::uint32_t;

/// An entry of a table's `WITH (…)`.
struct TableOption {
    std::string value;
    /// Of the quoted value.
    Span span;
};

/// Which kinds of row a table's records can hold.
enum class TableChanges : std::uint8_t {
    Inserts,
    /// A change log in which each update says what it replaces, as Debezium's does.
    Retractions,
    /// Each row replaces the last one with its primary key.
    Upserts
};

/// A table that the job reads. A record gives rows of its `physical` columns, followed by its `metadata` columns.
struct TablePlan {
    std::string name;
    /// Of the name in `CREATE TABLE`.
    Span span;
    std::vector<Column> physical;
    /// Each is named by its key, such as `timestamp`, and has the type that the script declares.
    std::vector<Column> metadata;
    /// Indexes into `physical`.
    std::vector<std::size_t> primaryKey;
    std::map<std::string, TableOption, std::less<>> options;
    TableChanges changes = TableChanges::Inserts;
    /// It is a file of rows that a lookup join asks, and no stream.
    bool isLookup = false;

    TableReading reading;
    /// It sends its watermark after each record, and not only at ticks.
    bool sendsWatermarkAtOnce = false;

    std::string_view option(std::string_view key, std::string_view otherwise = {}) const {
        const auto entry = options.find(key);
        return entry == options.end() ? otherwise : std::string_view(entry->second.value);
    }
    /// The format of a record's value; empty if the script names none.
    std::string_view format() const { return option("value.format", option("format")); }
};

// The plans of the stages. A number in them is a column of the rows that reach the stage, after the projection of their
// edge. Unless a comment says otherwise, a stage hands on rows with the columns that it got.

using ColumnList = std::vector<std::size_t>;

struct OrderKey {
    std::size_t column = 0;
    bool isDescending = false;
    bool nullsComeLast = false;

    bool operator==(const OrderKey&) const = default;
};

/// Reads a table.
struct SourcePlan {
    std::size_t table = 0;

    std::optional<Expression> watermark;

    /// The time that the watermark trails. Null if there is no watermark.
    const Expression* eventTime() const;

    bool operator==(const SourcePlan&) const = default;
};

/// Gives its rows when the run starts, and has then ended.
struct ValuesPlan {
    std::vector<Expressions> rows;

    bool operator==(const ValuesPlan&) const = default;
};

/// Keeps the last row of each key, so that an upsert or a delete can say which row it replaces.
struct NormalizePlan {
    ColumnList key;

    bool operator==(const NormalizePlan&) const = default;
};

struct FilterPlan {
    Expression condition;
    /// Each `-U` is followed by its `+U`. If only one of them meets the condition, it goes on as `-D` or `+I`.
    bool pairsUpdates = false;

    bool operator==(const FilterPlan&) const = default;
};

struct UnionPlan {
    bool operator==(const UnionPlan&) const = default;
};

/// Adds the columns of each element of a collection: a row's fields, a map's key and value, or the element itself.
struct UnnestPlan {
    Expression collection;
    /// How many columns are added, with that of `WITH ORDINALITY`.
    std::size_t width = 1;
    bool numbersElements = false;
    /// A row without elements goes on, with NULLs.
    bool keepsEmpty = false;

    bool operator==(const UnnestPlan&) const = default;
};

/// How rows are put into windows. Bounds are in local time, as `TIMESTAMP(3)`.
struct Windowing {
    WindowSettings settings;
    /// The time is an instant, so the job's time zone says which local time it is.
    bool followsZone = false;
    /// The rows have their windows already. The time column then holds `window_end`.
    bool isAttached = false;
    /// It was written as `GROUP BY TUMBLE(…)` or the like.
    bool isGroupWindow = false;

    bool operator==(const Windowing&) const = default;
};

/// Adds `window_start`, `window_end` and `window_time` to each row, once for each of its windows.
struct AssignPlan {
    Windowing windowing;
    Expression time;
    /// Of sessions.
    Expressions key;

    bool operator==(const AssignPlan&) const = default;
};

/// Gives the key, the aggregates, `window_start`, `window_end` and `window_time`.
struct WindowPlan {
    Windowing windowing;
    std::size_t time = 0;
    ColumnList key;
    std::vector<AggregateCall> aggregates;

    bool operator==(const WindowPlan&) const = default;
};

/// Keeps the rows with the ranks from `first` to `last`, which count from 1, and adds the rank as a `BIGINT`.
struct Ranking {
    ColumnList key;
    std::vector<OrderKey> order;
    std::int64_t first = 1;
    std::int64_t last = 1;

    bool operator==(const Ranking&) const = default;
};

/// A ranking of the rows of each window. `key` lacks the window's end.
struct WindowRankPlan {
    Ranking ranking;
    std::size_t windowEnd = 0;
    bool followsZone = false;
    /// It keeps one row, by the time attribute alone. Flink has an operator of its own for that.
    bool isDeduplication = false;

    bool operator==(const WindowRankPlan&) const = default;
};

struct RankPlan {
    Ranking ranking;
    /// Nothing reads the rank, so a row that only changes places is not sent again.
    bool hidesRank = false;
    /// Set if rows are updated by these columns, are never deleted, and can only move up. Flink then keeps only the
    /// leading rows, and one whose order has not changed keeps its place among its equals.
    ColumnList upsertKey;

    bool operator==(const RankPlan&) const = default;
};

/// Keeps the first or the last row of each key, and adds the rank, which is always 1.
struct DedupPlan {
    ColumnList key;
    /// None in processing time.
    std::optional<std::size_t> time;
    bool keepsLast = false;

    bool operator==(const DedupPlan&) const = default;
};

enum class JoinType : std::uint8_t { Inner, Left, Right, Full, Semi, Anti };

/// What all joins share. They give the left columns and then the right ones; a semi or anti join gives only the left.
struct Pairing {
    JoinType type = JoinType::Inner;
    /// For the left side and the right. The columns at the same place have the same type.
    std::array<ColumnList, 2> keys;
    /// For each pair of key columns, whether NULL matches NULL.
    std::vector<bool> matchesNull;
    std::array<std::size_t, 2> widths{};
    /// The rest of the condition, over the columns of both sides.
    std::optional<Expression> condition;

    bool operator==(const Pairing&) const = default;
};

struct JoinPlan {
    Pairing pairing;
    /// For a side whose edge omits `-U` rows: the columns by which a row finds the one that it replaces.
    std::array<ColumnList, 2> upsertKeys;

    bool operator==(const JoinPlan&) const = default;
};

struct WindowJoinPlan {
    Pairing pairing;
    std::array<std::size_t, 2> windowEnds{};
    bool followsZone = false;

    bool operator==(const WindowJoinPlan&) const = default;
};

/// Partners have `lowest` ≤ left time − right time ≤ `highest`.
struct IntervalJoinPlan {
    Pairing pairing;
    std::array<std::size_t, 2> times{};
    Millis lowest = 0;
    Millis highest = 0;
    /// `table.exec.interval-join.min-cleanup-interval`.
    Millis clearingDelay = 0;

    bool operator==(const IntervalJoinPlan&) const = default;
};

/// The right side holds the versions.
struct TemporalJoinPlan {
    Pairing pairing;
    std::array<std::size_t, 2> times{};

    bool operator==(const TemporalJoinPlan&) const = default;
};

/// All rows of the right side come before the first of the left.
struct LookupJoinPlan {
    Pairing pairing;

    bool operator==(const LookupJoinPlan&) const = default;
};

/// Adds a column for each aggregate, over a *frame* of the rows of the key that ends at the row itself.
struct OverPlan {
    ColumnList key;
    std::size_t time = 0;
    /// The frame counts rows. Otherwise it counts milliseconds, and includes the rows of the same time.
    bool countsRows = false;
    /// How far the frame reaches back; none if it is unbounded.
    std::optional<std::int64_t> preceding;
    std::vector<AggregateCall> aggregates;

    bool operator==(const OverPlan&) const = default;
};

/// The first key is the time attribute.
struct SortPlan {
    std::vector<OrderKey> order;

    bool operator==(const SortPlan&) const = default;
};

/// Gives the key and then the aggregates.
struct AggregatePlan {
    ColumnList key;
    std::vector<AggregateCall> aggregates;

    bool operator==(const AggregatePlan&) const = default;
};

struct SinkPlan {
    /// None for a bare query.
    std::optional<std::string> table;
    ColumnList primaryKey;
    /// The column that is a time attribute, and so must not be NULL.
    std::optional<std::size_t> time;
    /// The query's updates do not go by the primary key, so Flink keeps the rows of each key to tell which one stands.
    bool materializes = false;
    /// A row with NULL in a `NOT NULL` column is dropped, and does not stop the job.
    bool dropsNulls = false;
    /// The columns by which the query updates its rows, if it has such. They tell the materialized rows apart.
    ColumnList upsertKey;

    bool operator==(const SinkPlan&) const = default;
};

/// The way from one stage into another. Expressions without state sit here.
struct Edge {
    StageId from = 0;
    /// The columns that arrive, over those that `from` gives. Without it, rows arrive as they are.
    std::optional<Expressions> projection;
    /// The stage takes upserts, so `-U` rows do not go this way.
    bool omitsUpdateBefore = false;

    bool operator==(const Edge&) const = default;
};

struct StagePlan {
    using Detail =
        std::variant<SourcePlan, ValuesPlan, NormalizePlan, FilterPlan, UnionPlan, UnnestPlan, AssignPlan, WindowPlan,
                     WindowRankPlan, RankPlan, DedupPlan, JoinPlan, WindowJoinPlan, IntervalJoinPlan, TemporalJoinPlan,
                     LookupJoinPlan, OverPlan, SortPlan, AggregatePlan, SinkPlan>;

    Detail detail;
    std::vector<Edge> inputs;
    /// Of the rows that it gives.
    std::vector<Column> columns;
    /// The part of the script that asks for it.
    Span span;
    /// Its watermark is the arrival clock.
    bool followsClock = false;
    /// The rows that reach it, or that it gives, may be updated or deleted later.
    bool takesUpdates = false;
    bool givesUpdates = false;

    /// Such as `interval_join`.
    std::string_view kind() const;
};

/// A script as a graph of stages. It never changes, so all runs of the script share it.
struct JobPlan {
    std::string script;
    /// Those that it reads, in the order of their `CREATE TABLE`.
    std::vector<TablePlan> tables;
    /// Each comes after its inputs.
    std::vector<StagePlan> stages;
    absl::TimeZone zone;
    Duration watermarkInterval = 200 * kMillisecond;
    std::uint32_t parallelism = 1;
    /// The values of the options that hold passwords and keys, in every table and `SET`.
    std::vector<Span> secrets;
};

/// For each stage of `edited`, whether it does just what the stage with its number in `before` does, and hands the same
/// rows to the same stages. All sources are among those, or else no stage is.
std::vector<bool> unchangedStages(const JobPlan& before, const JobPlan& edited);

} // namespace tidemark
