#pragma once

#include "formats/scenario/setting_problem.h"
#include "model/scenario.h"

#include <vector>

namespace tidemark {

/// Fills in the defaults that come from the value of another setting.
void fillDerivedDefaults(Scenario& scenario);

/// Finds settings that are valid alone, but not together.
std::vector<SettingProblem> checkScenario(const Scenario& scenario);

/// What is allowed, but will not do what it seems to.
std::vector<SettingProblem> warnOfScenario(const Scenario& scenario);

} // namespace tidemark
