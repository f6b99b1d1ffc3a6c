#pragma once

#include "engine/stages/key_table.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <set>

// The parts from which the stages build their state.

namespace tidemark {

/// The order of such a table changes from one process to the next, so no stage may walk through it.
template <typename State>
using ByKey = absl::flat_hash_map<Values, State>;

/// As in Flink, a key has at most one timer for each time, and one that is set too late waits for the next watermark.
class KeyTimers {
public:
    using Timer = std::pair<Millis, Values>;

    void set(Millis time, const Values& key) { m_timers.emplace(time, key); }

    Millis next() const { return m_timers.empty() ? kNever : m_timers.begin()->first; }
    /// Removes the earliest timer, if the stage's watermark has reached it.
    std::optional<Timer> takeDue(const StageFlow& flow);

private:
    std::set<Timer> m_timers;
};

/// The watermark at which the window with this local end fires.
Millis firingTimeOf(Millis windowEnd, bool followsZone, const StageFlow& flow);

/// Orders rows by some of their columns, and then by their arrival.
struct RowOrder {
    std::span<const OrderKey> keys;

    std::strong_ordering compare(const Values& first, const Values& second) const;
    bool operator()(const HeldRow& first, const HeldRow& second) const {
        const std::strong_ordering order = compare(first.values, second.values);
        return order != 0 ? order < 0 : first.seq < second.seq;
    }
};

using OrderedRows = std::set<HeldRow, RowOrder>;

/// Tells which held row a retraction takes back: the oldest one that equals it.
class RowFinder {
public:
    void add(const Values& values, Seq seq) { m_rows[values].push_back(seq); }
    /// 0 if there is none.
    Seq find(const Values& values) const;
    /// Finds the row, and forgets it.
    Seq remove(const Values& values);

private:
    ByKey<absl::InlinedVector<Seq, 1>> m_rows;
};

/// The aggregates of a group of rows.
class Tallies {
public:
    /// Adds the row or takes it back. Returns by how much `keptValues` has grown.
    std::int64_t apply(const std::vector<AggregateCall>& calls, RowKind kind, const Values& row);
    void appendResults(const std::vector<AggregateCall>& calls, Values& row) const;
    std::int64_t keptValues() const;
    /// Those that were added, less those that were taken back.
    std::int64_t rows() const { return m_rows; }

private:
    std::vector<AggregateTally> m_tallies;
    std::int64_t m_rows = 0;
};

/// The row with its rank as a further column.
Values withRank(const Values& row, std::int64_t rank);

} // namespace tidemark
