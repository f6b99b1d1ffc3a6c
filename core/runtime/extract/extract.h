#pragma once

#include "analysis/explanation.h"
#include "analysis/run_copy.h"
#include "formats/scenario/json.h"
#include "model/error.h"

namespace tidemark {

/// A small scenario with its records inline, in which the selected event, window or range has the same outcome. That is
/// checked by running it. `source` is the JSON of the run's scenario.
Expected<Json> extractScenario(const RunCopy& run, const Json& source, const Selection& selection,
                               const Progress& progress = {});

/// The scenario with these of its records inline, and their arrival times among their fields.
Json inlineScenario(const Snapshot& run, const Json& source, const std::vector<Seq>& records);

} // namespace tidemark
