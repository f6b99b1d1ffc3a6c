#pragma once

#include "audit/hypothesis.h"
#include "audit/trials.h"

namespace tidemark {

/// For a job that wrote nothing where the run has results: the settings under which the run writes nothing either.
std::vector<Hypothesis> explainSilence(Trials& trials);

} // namespace tidemark
