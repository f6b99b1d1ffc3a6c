#pragma once

#include "plan/binder.h"

// The steps that queries are made of. Each says which of Flink's operators would run it, adds that stage, and returns
// the relation after it. They throw `ScriptError`, or leave a refusal in the stage's facts.

namespace tidemark::plan {

// tables.cpp

/// Reads a table. Its computed columns and its watermark are checked here.
Relation planSource(Builder& builder, const TableDefinition& table);
/// The rows are expressions that read no column.
Relation planValues(Builder& builder, std::vector<Expressions> rows, Span span);
/// `columns` are the names that `INSERT INTO` lists, if it does. Without a table, the query's rows are only shown.
StageId planSink(Builder& builder, const Relation& query, const TableDefinition* table, const syntax::Node* columns,
                 Span span);

// filters.cpp

/// The conditions are over the columns of the relation's stage. Each goes as far up as Flink would take it.
Relation planFilter(Builder& builder, const Relation& input, Expressions conditions, Span span);
Relation planUnion(Builder& builder, const std::vector<Relation>& inputs, Span span);
/// Adds fields for the elements.
Relation planUnnest(Builder& builder, const Relation& input, const syntax::Node& unnest, bool keepsEmpty);

// joins.cpp

/// All that a join is made from. Its expressions are over the left fields, followed by the right ones.
struct JoinRecipe {
    Relation left;
    Relation right;
    JoinType type = JoinType::Inner;
    Expressions conditions;
    /// That of `FOR SYSTEM_TIME AS OF`.
    std::optional<Expression> asOf;
    Span span;

    /// The fields of both sides, as such expressions read them.
    Fields fields() const;
};

Relation planJoin(Builder& builder, JoinRecipe recipe);
/// Plans the join of the relation's stage again, with those of the conditions that it can take. It removes them.
Relation refineJoin(Builder& builder, const Relation& joined, Expressions& conditions);

// windows.cpp

/// `TUMBLE`, `HOP`, `CUMULATE` or `SESSION` as a table function. `input` is what its table argument names.
Relation planWindowFunction(Builder& builder, const Relation& input, const syntax::Node& call);
/// The table argument of such a call. Throws if the call is of any other function.
const syntax::Node& tableArgumentOf(const syntax::Node& call);
/// Reads `TUMBLE(t, …)` and its kin in a `GROUP BY`, and returns the time.
Expression readGroupWindow(Builder& builder, const Relation& input, const syntax::Node& call, Windowing& windowing);
/// Adds `window_start`, `window_end` and `window_time`.
void addWindowColumns(Stage& stage, const Windowing& windowing, const DataType& time);

/// Where the bounds of one window are among some keys.
struct WindowKeys {
    std::size_t start = 0;
    std::size_t end = 0;
    ColumnFacts facts;
};

std::optional<WindowKeys> findWindowKeys(const Builder& builder, StageId stage, const Expressions& keys);

// grouping.cpp

/// The fields of the result have no names. They stand for the keys, and for the aggregates and bounds of `parts`.
Relation planGrouping(Builder& builder, const Relation& input, const syntax::Node* groupBy, const StagedParts& parts,
                      Span span);
Relation planDistinct(Builder& builder, const Relation& input, Span span);
/// Turns a relation of one column into one of one row. More rows stop the job.
Relation planSingleValue(Builder& builder, const Relation& input, Span span);
/// Binds an aggregate, and adds the columns that it reads.
AggregateCall bindAggregateCall(const Binder& binder, const syntax::Node& call, Intake& intake);

// ordering.cpp

struct Ordering {
    Expressions values;
    /// Their columns are not set yet.
    std::vector<OrderKey> keys;

    void add(const syntax::Node& item, Expression value);
};

/// Adds a field for each Over. `windows` has the frames that the query names, and `ungrouped` is for the `Binder`.
Relation planOver(Builder& builder, const Relation& input, std::span<const syntax::Node* const> overs,
                  const syntax::Node* windows, const Fields* ungrouped);
/// Turns the `ROW_NUMBER()` of the relation's stage into a ranking, if the conditions limit it. It removes those.
Relation refineRanking(Builder& builder, const Relation& numbered, Expressions& conditions);
/// `ORDER BY`, `LIMIT` and `OFFSET`.
Relation planOrder(Builder& builder, const Relation& input, const Ordering& ordering, std::optional<std::int64_t> limit,
                   std::int64_t offset, Span span);

} // namespace tidemark::plan
