#pragma once

#include "formats/output/result_writer.h"
#include "plan/job_plan.h"

namespace tidemark {

/// Names and numbers, in the order of output.
using NamedCounts = std::vector<std::pair<std::string_view, std::int64_t>>;

/// The tables whose rows are made up.
std::vector<std::string> madeUpTables(const Scenario& scenario);

/// The table that a source reads or a sink writes; none for any other stage, and for the sink of a bare query.
std::optional<std::string> tableOfStage(const JobPlan& job, StageId stage);

/// Writes what a run of a job gives, one record to a line, in any of the formats of output.
class JobWriter {
public:
    JobWriter(const OutputContext& context, std::ostream& out);

    void row(StageId sink, RowKind kind, const Values& values, Timestamp at);
    void stage(StageId stage, const NamedCounts& counts, Timestamp watermark);
    void summary(const NamedCounts& counts, bool hasStopped);

private:
    using Cells = std::vector<std::string>;

    /// `front` has the type, the time, the sink and the kind.
    void writeCsv(Cells front, const Cells& values, const std::string& detail);
    void writeAligned(StageId sink, const Cells& cells);
    void writeCounts(std::string_view type, const std::string& before, const NamedCounts& counts,
                     const std::string& after);

    OutputContext m_context;
    const JobPlan& m_job;
    std::ostream& m_out;
    std::vector<std::string> m_madeUp;
    /// The columns of all sinks, each name once.
    Cells m_columns;
    bool m_hasHeader = false;
    /// In a table, the sink whose header was the last, and the widths of each sink's columns, which only grow.
    std::optional<StageId> m_lastSink;
    std::vector<std::vector<std::size_t>> m_widths;
};

} // namespace tidemark
