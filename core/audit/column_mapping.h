#pragma once

#include "analysis/run_copy.h"
#include "audit/job_output.h"

namespace tidemark {

/// Ties each role to a column of the job's output. The roles are `start`, `end`, `count`, each key field and each
/// aggregate. An empty column means that the output has none.
using ColumnMapping = std::map<std::string, std::string>;

/// In the order in which to show them.
std::vector<std::string> rolesOf(const Scenario& scenario);

/// Null if the role has no column.
const JobOutput::Column* columnOf(const JobOutput& output, const ColumnMapping& mapping, const std::string& role);

/// Says what is wrong with the mapping, or what it lacks for the windows to be lined up.
Expected<void> checkMapping(const JobOutput& output, const ColumnMapping& mapping, const Scenario& scenario);

/// Fills in the roles that `given` leaves out, by the columns' names, and where those do not tell, by their values.
/// `shift` is added to the output's times.
ColumnMapping guessMapping(const JobOutput& output, const RunCopy& run, ColumnMapping given, Duration shift = {});

} // namespace tidemark
