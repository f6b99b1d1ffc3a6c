#pragma once

#include "analysis/fix.h"
#include "plan/job_plan.h"
#include "syntax/tree.h"

namespace tidemark {

/// A few small edits of a script, which leave its layout and its comments as they are.
struct ScriptChange {
    std::string label;
    std::vector<TextEdit> edits;
};

/// Works out the edits that mend a job. Each method gives those that are worth trying, the best first, and none if the
/// script is written in a way that it does not know.
class ScriptEditor {
public:
    using Changes = std::vector<ScriptChange>;

    /// The plan outlives it.
    explicit ScriptEditor(const JobPlan& job);

    Changes setIdleTimeout(const TablePlan& table, Duration timeout) const;
    Changes setParallelism(const TablePlan& table, std::int64_t subtasks) const;
    /// Flink's quick parser gives a null row for JSON that breaks off inside an object. `breaksOff` turns it off too.
    Changes ignoreParseErrors(const TablePlan& table, bool breaksOff) const;
    /// How far the table's watermark trails its times. It is rounded up to what an interval can say.
    Changes setWait(const TablePlan& table, Duration wait) const;
    /// Keeps the watermark from passing the time at which a record reached Kafka.
    Changes guardWatermark(const TablePlan& table, const DataType& time) const;
    /// Between seconds and milliseconds.
    Changes switchTimeUnit(const TablePlan& table) const;
    Changes readColumnFrom(const TablePlan& table, const std::string& column, const std::string& field) const;
    /// Puts a function around the left side's part of an equality of the join, or with `isOnBoth` around both.
    Changes wrapJoinKey(StageId stage, const std::vector<std::string>& functions, bool isOnBoth) const;
    /// Moves the bound that a distance of `excess` lies beyond.
    Changes widenBound(StageId stage, Millis excess) const;
    Changes groupByBothBounds(StageId stage) const;

private:
    /// With the tables that it is `LIKE`.
    std::vector<const syntax::Node*> definitionsOf(const TablePlan& table, syntax::Kind kind) const;
    /// Those in the smallest query around a stage.
    std::vector<const syntax::Node*> partsOf(StageId stage, syntax::Kind kind) const;
    TextEdit setOption(const TablePlan& table, std::string_view own, std::initializer_list<std::string_view> keys,
                       const std::string& value) const;
    /// What starts a new line that is indented like the one at `offset`, or a space if other things come before it
    /// there.
    std::string breakLike(std::uint32_t offset) const;
    std::optional<JobPlan> planWith(const std::vector<TextEdit>& edits) const;

    const JobPlan& m_job;
    syntax::Node m_tree;
};

/// An edit that overlaps an earlier one is left out.
std::string withEdits(std::string script, const std::vector<TextEdit>& edits);
/// The fix that makes one script of the other. Its difference shows no secret.
Fix fixBetween(const JobPlan& before, const JobPlan& after, std::string label);

} // namespace tidemark
