#pragma once

#include "analysis/run_copy.h"
#include "audit/job_output.h"

namespace tidemark {

/// Nine in ten of the column's first values suit.
bool holdsMostly(const JobOutput::Column& column, const std::function<bool(const std::string&)>& suits);

bool holdsTimes(const JobOutput::Column& column);
bool holdsCounts(const JobOutput::Column& column);

/// It has numbers that could be an aggregate: not times of this run, nor Tidemark's notes on a firing.
bool holdsAmounts(const JobOutput& output, const JobOutput::Column& column, const RunCopy& run);

/// It is Flink SQL's `window_time`, which is 1 ms before the window's end.
bool isWindowTime(const JobOutput::Column& column);

/// It only says whether its row is a result or a retraction.
bool marksRetractions(const JobOutput::Column& column);

/// Where `count` is among the aggregates, Tidemark prints it twice. This is the second.
bool isRepeatedCount(const JobOutput& output, const JobOutput::Column& column);

} // namespace tidemark
