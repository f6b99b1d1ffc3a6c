#pragma once

#include "audit/trials.h"

namespace tidemark {

/// Under whose rules to search: the scenario's own engine, every other, or both.
enum class EngineChoice { Own, Others, Any };

/// Varies one setting after another, and gives the best value that it found of each. The best of all come first.
std::vector<Candidate> searchSettings(Trials& trials, EngineChoice engines);

} // namespace tidemark
