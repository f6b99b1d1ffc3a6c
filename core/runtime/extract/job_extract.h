#pragma once

#include "analysis/explanation.h"
#include "analysis/run_copy.h"
#include "formats/scenario/json.h"

namespace tidemark {

/// The job's script without its secrets, and a few records inline, with which the selected record has the same journey.
/// That is checked by running it.
Expected<Json> extractJourney(const RunCopy& run, const Selection& selection, const Progress& progress);

} // namespace tidemark
