#pragma once

#include "audit/hypothesis.h"
#include "audit/trials.h"

namespace tidemark {

/// The best first. Each reproduces at least half the windows, and more than the run itself. If the run reproduces all,
/// the only one is its own settings, for their range. Where the scenario names an engine, another is proposed only if
/// it reproduces every window, and nothing that was tried under the named one does.
std::vector<Hypothesis> findHypotheses(Trials& trials, const Progress& progress);

} // namespace tidemark
