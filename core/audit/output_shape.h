#pragma once

#include "audit/guesses.h"
#include "audit/lineup.h"

namespace tidemark {

/// The windows' size and offset, or the sessions' gap, where the output's own times show another than the run has.
Guesses shapeOfOutput(const RunCopy& run, const Lineup& lineup);

} // namespace tidemark
