#pragma once

#include "analysis/ticket.h"
#include "audit/hypothesis.h"
#include "audit/time_zones.h"
#include "audit/unchecked.h"

namespace tidemark {

/// A run held against the output of the real job.
struct Audit {
    std::string outputName;
    ColumnMapping mapping;
    /// Why the two cannot be lined up by that mapping, if they cannot. The rest is then empty.
    std::string obstacle;
    /// Set if the job writes its windows in local time.
    std::optional<Zone> zoneOfOutput;
    Agreement agreement;
    Unchecked unchecked;
    /// In order of time.
    std::vector<Mismatch> mismatches;
    /// The windows in which the job counted more events than the input has.
    std::int64_t overfullWindows = 0;
    std::vector<Hypothesis> hypotheses;
    /// What has been proven, and what has not.
    std::string verdict;
    /// There is a mismatch, or the job wrote windows of which none could be compared.
    bool hasFailed = false;
    std::vector<std::string> warnings;
    /// They point into the job's output.
    std::vector<Measure> measures;

    /// A row for each of the first mismatches: its kind, key and window, both results, and its events.
    TextTable mismatchTable(const RunCopy& run, std::size_t mostRows) const;
    /// For a report.
    Ticket::Section section(const RunCopy& run) const;
};

/// The output outlives the result. `given` has the roles that the user has tied to columns. None if it was cancelled.
std::optional<Audit> audit(const RunCopy& run, const JobOutput& output, const ColumnMapping& given,
                           const Progress& progress);

} // namespace tidemark
