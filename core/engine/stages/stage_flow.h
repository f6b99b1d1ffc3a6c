#pragma once

#include "model/decision.h"
#include "plan/job_plan.h"

namespace tidemark {

/// A row that has reached a stage.
struct StageRow {
    /// Its place in that stage's journal: 1, 2, 3 … over all the stage's inputs.
    Seq seq = 0;
    /// Which input it came by. The left side of a join is 0.
    std::size_t side = 0;
    RowKind kind = RowKind::Insert;
    const Values& values;
    /// The subtask that it came to.
    std::uint32_t lane = 0;
};

/// What goes down a lane besides rows.
struct StageSignal {
    enum class Kind { Wakes, Rises, GoesIdle };
    Kind kind;
    /// Tidemark's, which is a millisecond above Flink's.
    Timestamp watermark;
};

/// A row that a stage keeps.
struct HeldRow {
    Seq seq = 0;
    Values values;
};

/// Tidemark counts microseconds in 64 bits, which is enough for 285,000 years on each side of 1970.
constexpr Millis kFurthestTime = 9'000'000'000'000'000;

inline Millis toMillis(Timestamp time) {
    return floorDiv(toMicros(time), kMillisecond.count());
}

/// The value of a time attribute. NULL stops the job.
inline Millis eventTimeOf(const Value& time) {
    if (time.isNull())
        throw JobFailure{"The row's event time is NULL."};
    return time.millis();
}

/// The values of some of a row's columns, such as its key.
inline Values pick(const Values& row, const ColumnList& columns) {
    Values picked;
    picked.reserve(columns.size());
    for (const std::size_t column : columns)
        picked.push_back(row[column]);
    return picked;
}

/// What a stage did with a row. A row of which nothing has been decided is waiting.
enum class Outcome : std::uint8_t { Waiting, Passed, Filtered, Dropped, Duplicate, Outranked, Unmatched, Emitted };
constexpr std::size_t kOutcomeCount = 8;

/// The name used in output.
std::string_view nameOf(Outcome outcome);

struct StageCounts {
    /// The rows that reached the stage, and those that it handed on.
    std::int64_t taken = 0;
    std::int64_t given = 0;
    /// By `Outcome`. Only those that `StageFlow::decide` hears of are counted.
    std::array<std::int64_t, kOutcomeCount> decided{};
    std::int64_t held = 0;
    /// The lowest of its subtasks.
    Millis watermark = kNoWatermark;

    std::int64_t of(Outcome outcome) const { return decided[static_cast<std::size_t>(outcome)]; }
};

/// Hears what happens in the stages of a job, in order. The arguments are valid during the call only.
class StageObserver {
public:
    virtual ~StageObserver() = default;
    /// `origins` are the rows of the stage before that it was made from. For a source, it is the record.
    virtual void arrived(StageId /*stage*/, const StageRow& /*row*/, std::span<const Seq> /*origins*/, Millis /*at*/) {}
    /// `other` is the row of the same stage that decided the matter, or 0.
    virtual void decided(StageId /*stage*/, Seq /*row*/, Outcome /*outcome*/, Seq /*other*/, Millis /*at*/) {}
    virtual void watermarkMoved(StageId /*stage*/, Millis /*watermark*/, Millis /*at*/) {}
    /// The stage is about to tell the one after it on this edge.
    virtual void signalled(StageId /*stage*/, std::uint32_t /*lane*/, std::size_t /*outlet*/,
                           const StageSignal& /*signal*/, Millis /*at*/) {}
    /// A record's row, or what a subtask said, has had all its effects.
    virtual void stepEnded() {}
    /// A record has raised its partition's own watermark.
    virtual void partitionMoved(PartitionId /*partition*/, Millis /*watermark*/, Millis /*at*/) {}
    /// A sink would write this row.
    virtual void written(StageId /*sink*/, RowKind /*kind*/, const Values& /*values*/, Millis /*at*/) {}
};

class StageGraph;

/// A stage's view of the run while it acts.
class StageFlow {
public:
    StageFlow(StageGraph& graph, StageId stage, std::uint32_t lane) : m_graph(graph), m_stage(stage), m_lane(lane) {}

    /// The arrival clock.
    Millis now() const;
    /// Flink's: a timer for this time or an earlier one is due. In processing time, it is `now()` − 1.
    Millis watermark() const;
    /// The job's time zone.
    const absl::TimeZone& zone() const;
    Scope scopeOf(std::span<const Value> row) const;

    /// Hands a row on, with all its effects. `origins` are the rows of this stage that it was made from. They count as
    /// passed, unless something else is decided about them.
    void handOn(RowKind kind, const Values& values, std::span<const Seq> origins);
    void handOn(RowKind kind, const Values& values, Seq origin) { handOn(kind, values, {&origin, 1}); }
    /// Says once of a row that it did not simply pass.
    void decide(Seq row, Outcome outcome, Seq other = 0);
    /// For a sink.
    void write(RowKind kind, const Values& values, Seq origin);

private:
    StageGraph& m_graph;
    StageId m_stage;
    std::uint32_t m_lane;
};

/// The members that a stage need not have. Besides them, each stage has a constructor that takes its part of the plan
/// and the `StagePlan`, which both outlive it, and `void take(const StageRow&, StageFlow&)`. A copy of a stage is a
/// checkpoint.
struct StageDefaults {
    /// The watermark has risen. The stages after this one hear of that afterwards.
    static void advance(StageFlow& /*flow*/) {}
    /// The lowest watermark at which `advance` has something to do. Only stages in processing time are asked.
    static Millis nextDue() { return kNever; }
    /// How far the watermark that it hands on trails its own.
    static Millis holdsBack() { return 0; }
    /// How many rows, groups and single values it keeps.
    static std::int64_t held() { return 0; }
};

} // namespace tidemark
