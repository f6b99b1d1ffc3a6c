#pragma once

#include "plan/job_plan.h"
#include "sources/made_up/row_maker.h"

namespace tidemark {

/// The fields of all of a job's tables side by side, and what its stages ask of them. One row of them is a record for
/// each table, so the records of a join's sides are made to match.
struct JobFields {
    /// The fields of a `ROW` count one by one.
    std::vector<MadeField> fields;
    std::vector<Demand> demands;
    /// For each table, an expression over the fields for each of its columns.
    std::vector<Expressions> columns;
};

/// The job outlives the result.
JobFields fieldsOfJob(const JobPlan& job);

} // namespace tidemark
