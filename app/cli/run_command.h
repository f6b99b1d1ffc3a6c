#pragma once

#include "cli/scenario_options.h"
#include "formats/output/result_writer.h"

namespace tidemark {

/// Prints the records of a run, and returns the exit status.
int runCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& recordTo);

} // namespace tidemark
