#pragma once

#include "engine/samples.h"
#include "model/decision.h"
#include "model/policy.h"
#include "model/prefetch.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <limits>
#include <span>
#include <vector>

namespace tidemark {

using AccumulatorId = std::uint32_t;
constexpr AccumulatorId kNoAccumulator = ~AccumulatorId{0};

/// Keeps values of its own for each accumulator, as a job's window stage does for its typed aggregates. It hears of
/// every change.
class AccumulatorFollower {
public:
    virtual ~AccumulatorFollower() = default;
    virtual void cleared(AccumulatorId id) = 0;
    /// The event that is being placed.
    virtual void added(AccumulatorId id) = 0;
    virtual void merged(AccumulatorId into, AccumulatorId from) = 0;
    /// The next firing is of this one.
    virtual void reported(AccumulatorId id) = 0;
    /// As `Accumulators::areSmall`.
    virtual bool areSmall() const = 0;
};

/// A pool of mergeable partial results. Each holds only what the policy's aggregates need.
class Accumulators {
public:
    Accumulators(const Policy& policy, bool trackMembers);

    /// It must stay where it is until the next call, while accumulators are changed.
    void useFollower(AccumulatorFollower& follower) { m_follower = &follower; }

    AccumulatorId create();
    void release(AccumulatorId id);
    void clear(AccumulatorId id);
    void add(AccumulatorId id, Seq seq, Timestamp time, std::span<const Cell> cells);
    void merge(AccumulatorId into, AccumulatorId from) {
        mergeValues(into, from);
        mergeMembers(into, from);
    }
    void mergeMembers(AccumulatorId into, AccumulatorId from);
    /// These two functions do not change the list of member records.
    void addValues(AccumulatorId id, Seq seq, Timestamp time, std::span<const Cell> cells);
    void mergeValues(AccumulatorId into, AccumulatorId from) {
        mergeSummary(into, from);
        if (m_keepsValues)
            mergeKept(into, from);
    }

    // An accumulator's values are a *summary* of a fixed size, and the single values that are *kept* for percentiles
    // and distinct counts. These functions change only one of the two. `clearSummary` also clears the members.
    void clearSummary(AccumulatorId id);
    void mergeSummary(AccumulatorId into, AccumulatorId from);
    void addKept(AccumulatorId id, std::span<const Cell> cells);
    void mergeKept(AccumulatorId into, AccumulatorId from);

    void prefetch(AccumulatorId id) const {
        if (id != kNoAccumulator)
            fetchEarly(&m_heads[id]);
    }

    std::int64_t count(AccumulatorId id) const { return m_heads[id].extent.count; }
    bool tracksMembers() const { return m_tracksMembers; }
    bool keepsValues() const { return m_keepsValues; }
    /// An accumulator has a small, fixed size, apart from its members.
    bool areSmall() const { return !m_hasDetails && (m_follower == nullptr || m_follower->areSmall()); }
    WindowValues valuesOf(AccumulatorId id);
    /// Sets the firing's count, first, last, values and members.
    void report(AccumulatorId id, Firing& firing);
    /// Whether `trigger.when` holds. It sees a text result of `first` or `last` as NULL.
    bool satisfies(AccumulatorId id, const Condition& condition);

    std::size_t size() const { return m_heads.size() - m_free.size(); }
    /// How many single values and members are kept, for aggregates that cannot be summarised.
    std::size_t keptValues() const;
    /// The members of every accumulator, unordered and possibly repeated.
    std::vector<Seq> allMembers() const;

private:
    struct Extent {
        std::int64_t count = 0;
        Timestamp first = kPlusInfinity;
        Timestamp last = kMinusInfinity;

        /// It compares plain numbers, which needs no branch. The processor could not predict a branch on event times.
        void include(const Extent& other) {
            *this = {count + other.count, fromMicros(std::min(toMicros(first), toMicros(other.first))),
                     fromMicros(std::max(toMicros(last), toMicros(other.last)))};
        }
    };
    struct Totals {
        std::int64_t count = 0;
        double sum = 0;
        double min = std::numeric_limits<double>::infinity();
        double max = -std::numeric_limits<double>::infinity();

        void include(const Totals& other) {
            *this = {count + other.count, sum + other.sum, std::min(min, other.min), std::max(max, other.max)};
        }
    };
    /// All that most policies need, in one line of the processor's cache.
    struct alignas(64) Head {
        Extent extent;
        Totals firstColumn;
    };

    /// The state that takes more memory. It is absent unless some aggregate needs it.
    struct Details {
        double mean = 0;
        double squaredDeviations = 0;
        Seq firstSeq = std::numeric_limits<Seq>::max();
        Seq lastSeq = 0;
        Cell first;
        Cell last;
    };
    struct Kept {
        Samples samples;
        absl::flat_hash_set<std::uint64_t> distinct;
    };
    struct Needs {
        bool samples = false;
        bool distinct = false;
    };
    struct Reading {
        AggregateKind kind;
        bool hasField;
        bool counts;
        std::size_t column;
        double quantile;
    };

    std::size_t slot(AccumulatorId id, std::size_t column) const { return id * m_columns + column; }
    Totals& totalsOf(AccumulatorId id, std::size_t column) {
        return column == 0 ? m_heads[id].firstColumn : m_otherColumns[id * (m_columns - 1) + column - 1];
    }
    void keep(AccumulatorId id, std::size_t column, Cell cell);
    void addDetails(AccumulatorId id, std::size_t column, Seq seq, Cell cell);
    void mergeDetails(AccumulatorId into, AccumulatorId from, std::size_t column);
    Cell read(AccumulatorId id, const Reading& reading);

    AccumulatorFollower* m_follower = nullptr;
    std::size_t m_columns = 0;
    bool m_hasDetails = false;
    bool m_keepsValues = false;
    bool m_tracksMembers = false;
    std::vector<Needs> m_needs;
    std::vector<Reading> m_results;
    std::vector<Reading> m_conditionInputs;
    std::vector<ConditionValue> m_conditionValues;

    std::vector<Head> m_heads;
    std::vector<Totals> m_otherColumns;
    std::vector<Details> m_details;
    std::vector<Kept> m_kept;
    std::vector<std::vector<Seq>> m_members;
    std::vector<AccumulatorId> m_free;
};

} // namespace tidemark
