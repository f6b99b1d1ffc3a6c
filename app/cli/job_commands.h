#pragma once

#include "cli/scenario_options.h"
#include "formats/output/result_writer.h"

namespace tidemark {

/// `path` is a script, or a scenario or a recording that has one.
int planCommand(const std::string& path, const OutputOptions& output);

int runJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& recordTo);

void warnOfMadeUpRows(const Scenario& scenario);

} // namespace tidemark
