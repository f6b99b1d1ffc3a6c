#pragma once

#include "analysis/job/job_view.h"

#include <map>

namespace tidemark {

/// What stands in a sink once all its changes are applied: each row, with the rows of the sink stage that wrote it.
using SinkRows = std::map<Values, std::vector<Seq>>;
SinkRows rowsOfSink(const JobView& job, StageId sink);

/// A row as Flink's JSON format writes it.
std::string jsonOfRow(const Values& row, const std::vector<Column>& columns);

/// A row that two scripts do not write equally often.
struct RowChange {
    std::string sink;
    /// As JSON.
    std::string row;
    std::int64_t inFirst = 0;
    std::int64_t inSecond = 0;
    /// In the second job, if that writes it.
    std::optional<RowRef> place;
};

struct JobComparison {
    std::vector<RowChange> changes;
    std::int64_t same = 0;
    std::int64_t onlyInFirst = 0;
    std::int64_t onlyInSecond = 0;

    std::string describe() const;
};

JobComparison compareJobs(const RunCopy& first, const RunCopy& second);

/// For a row that the sink lacks, says where the records stopped that have its keys and lie in its window. Empty if
/// there are none, or if the row has nothing to know them by.
std::string whereRecordsStopped(const JobView& job, StageId sink, const Values& row, std::optional<RowRef>& example);

} // namespace tidemark
