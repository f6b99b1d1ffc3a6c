#pragma once

#include "cli/scenario_options.h"
#include "exchange/export/export.h"

namespace tidemark {

/// Prints the scenario's policy for another engine, and returns the exit status.
int exportCommand(const LoadedScenario& loaded, const ExportOptions& options);

} // namespace tidemark
