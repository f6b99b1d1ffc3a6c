#pragma once

#include "analysis/run_copy.h"
#include "audit/column_mapping.h"
#include "audit/written_number.h"

namespace tidemark {

/// A column of the job's output that holds the count, or an aggregate.
struct Measure {
    std::string role;
    /// None for the count.
    std::optional<std::size_t> aggregate;
    const JobOutput::Column* column = nullptr;
    /// How the values of discarding panes make the window's value, if they can.
    Combination combination = Combination::Add;
    /// It is an average of whole numbers, and the job wrote none with a fraction.
    bool isWholeAverage = false;

    /// Flink SQL's `AVG` of whole numbers is a whole number, rounded towards zero.
    bool dropsFractionUnder(const RunCopy& run) const {
        return isWholeAverage && run.policy().engine.type == EngineType::FlinkSql;
    }
    /// What the job should have written for a result of the run.
    Cell expected(const RunCopy& run, const WindowValues& result) const;
    /// The number that the job wrote in these rows. Several are discarding panes, and are taken together where they can
    /// be.
    std::optional<WrittenNumber> numberIn(std::span<const std::size_t> rows) const;
    /// That number as text, or else the text of the last row.
    std::optional<std::string> actual(std::span<const std::size_t> rows) const;
    /// Zero if the rows have the expected value, as far as their digits go. Otherwise it grows to 1 with the
    /// difference.
    double distance(const RunCopy& run, const WindowValues& result, std::span<const std::size_t> rows) const;
};

/// The count comes first, if the output has it.
std::vector<Measure> measuresOf(const JobOutput& output, const ColumnMapping& mapping, const RunCopy& run);

} // namespace tidemark
