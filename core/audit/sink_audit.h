#pragma once

#include "analysis/run_copy.h"
#include "analysis/ticket.h"
#include "audit/job_output.h"

namespace tidemark {

/// A row on which the real job and the script's run disagree.
struct SinkMismatch {
    /// `missing` if only the run has it, `extra` if only the real job wrote it, or `different` if the two have the same
    /// key and window, but other figures.
    std::string kind;
    /// As JSON, or empty.
    std::string expected;
    std::string actual;
    /// A row of the sink, or the first that stopped on its way there.
    std::optional<RowRef> place;
    std::string text;
};

struct SinkAudit {
    std::string sink;
    std::int64_t matched = 0;
    std::vector<SinkMismatch> mismatches;
    std::string verdict;
    std::vector<std::string> warnings;

    TextTable table(std::size_t mostRows) const;
};

/// Holds what a real job wrote against the sink whose columns it has.
Expected<SinkAudit> auditSink(const RunCopy& run, const JobOutput& output);

} // namespace tidemark
