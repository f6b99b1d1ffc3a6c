#pragma once

#include "analysis/explanation.h"
#include "analysis/run_copy.h"
#include "history/job_log.h"

namespace tidemark {

/// What the copy of a job's run has besides that of any run.
struct JobMoment {
    std::shared_ptr<const JobLog> log;
    std::vector<StageCounts> counts;
    std::optional<JobStop> stop;
    std::string stopText;
    std::vector<PartitionState> partitions;
    /// The subtasks without a partition that still hold the watermark back, as their inputs and their numbers.
    std::vector<std::pair<InputId, std::uint32_t>> emptySubtasks;

    explicit JobMoment(const RunView& view);
};

/// What keeps the watermark of a stage from rising.
struct Holder {
    InputId input = 0;
    /// Without one, it is `subtask`, which has no partition.
    std::optional<PartitionId> partition;
    std::uint32_t subtask = 0;
};

/// Rows that a stage has handed on: those of one side of the stage after it, or what a sink has written.
struct StageOutput {
    const StageLog& log;
    /// Whose rows they are. For a sink it is the sink itself.
    StageId owner;
    std::size_t side;
};

/// Those of a row that has not gone on.
inline constexpr std::array kStoppingOutcomes{Outcome::Waiting,  Outcome::Dropped,   Outcome::Unmatched,
                                              Outcome::Filtered, Outcome::Duplicate, Outcome::Outranked};

/// A stage's watermark as a time. It is infinite before the first, and once the input has ended.
inline Timestamp timeOfLevel(Millis level) {
    return level < -kFurthestTime ? kMinusInfinity : level > kFurthestTime ? kPlusInfinity : fromMillis(level);
}

/// A value as a table shows it.
std::string cellOf(const Value& value, const DataType& type);

/// Answers questions about the stages of a job, as they stood when its run was copied.
class JobView {
public:
    /// The copy is of a job, and outlives it.
    explicit JobView(const RunCopy& copy) : run(copy), plan(*copy.policy().job), moment(*copy.job) {}

    const RunCopy& run;
    const JobPlan& plan;
    const JobMoment& moment;

    StageId size() const { return static_cast<StageId>(plan.stages.size()); }
    const StageLog& log(StageId stage) const { return (*moment.log)[stage]; }
    bool has(const RowRef& row) const {
        return row.stage < size() && log(row.stage).has(row.row) && row.row <= moment.counts[row.stage].taken;
    }
    Outcome outcomeOf(StageId stage, Seq row) const { return log(stage).ruling(row).at(run.until); }
    std::int64_t count(StageId stage, Outcome outcome) const {
        return log(stage).tallyAt(run.until)[static_cast<std::size_t>(outcome)];
    }
    std::int64_t total(Outcome outcome) const;
    std::int64_t rowsWritten() const;
    /// Calls `visit(seq, row)` for each retained row that has reached the stage.
    template <typename Visitor>
    void forEachRow(StageId stage, Visitor visit) const {
        const StageLog& rows = log(stage);
        for (Seq seq = rows.firstSeq(); seq <= moment.counts[stage].taken; ++seq)
            visit(seq, rows.row(seq));
    }
    /// Ascending, and without those of a reference side.
    std::vector<Seq> rowsWith(StageId stage, Outcome outcome) const;
    /// The retained records of some rows, ascending.
    std::vector<Seq> recordsOf(StageId stage, const std::vector<Seq>& rows) const;
    StageOutput outputOf(StageId stage) const;
    /// Whether rows can get from one stage to the other, or the two are the same.
    bool leadsTo(StageId from, StageId to) const;

    template <typename Plan>
    const Plan* detail(StageId stage) const {
        return std::get_if<Plan>(&plan.stages[stage].detail);
    }
    /// Null unless it is a join.
    const Pairing* pairingOf(StageId stage) const;
    /// The columns by which it keeps its rows apart.
    ColumnList keyOf(StageId stage, std::size_t side) const;
    /// Of the rows that come by one side. A column that nothing reads has no name.
    std::vector<Column> columnsInto(StageId stage, std::size_t side) const;
    /// Such as `Temporal join`, or the name of a table.
    std::string titleOf(StageId stage) const;
    /// Such as `the temporal join of line 22`.
    std::string mention(StageId stage) const;
    /// Such as `currency = chf`.
    std::string describeValues(const RowRef& row, const ColumnList& columns) const;
    std::string timeText(Millis time) const;
    /// The time that the watermark of the record's table trails. None if it has none.
    std::optional<Timestamp> eventTimeOf(Seq record) const;

    /// The source stages before a stage, or the stage itself if it is one.
    std::vector<StageId> sourcesOf(StageId stage) const;
    const TablePlan& tableOf(StageId source) const { return plan.tables[detail<SourcePlan>(source)->table]; }
    InputId inputOf(StageId source) const;
    /// Those whose watermarks the stage goes by.
    std::vector<PartitionId> partitionsOf(StageId stage) const;
    /// The same, without those of tables that declare no watermark.
    std::vector<PartitionId> timedPartitionsOf(StageId stage) const;
    /// Such as `partition 2 of orders`, or only the table if that has one partition.
    std::string nameOf(PartitionId partition) const;
    Millis watermarkOf(PartitionId partition) const { return levelAt(moment.log->watermarksOf(partition), run.until); }
    std::optional<Holder> holderOf(StageId stage) const;

    /// Whether the stage keeps rows until its watermark comes.
    bool waitsForWatermark(StageId stage) const;
    /// How long its windows last, or zero.
    Duration windowLengthOf(StageId stage) const;
    /// The watermark at which the stage first acts on a row. With `isLast`, the one from which it would be too late.
    Millis watermarkFor(StageId stage, const LoggedRow& row, bool isLast = false) const;
    /// The record that took the watermark past a row that was dropped.
    std::optional<Seq> moverOf(StageId stage, Seq row) const;
};

} // namespace tidemark
