#pragma once

#include "formats/scenario/job_script.h"
#include "formats/scenario/setting_problem.h"
#include "model/scenario.h"

#include <vector>

namespace tidemark {

/// Fills in the defaults that come from the value of another setting.
void fillDerivedDefaults(Scenario& scenario);

/// Plans the script, and makes it the scenario's policy. It finds what keeps the inputs from being its tables.
std::vector<SettingProblem> adoptJob(Scenario& scenario, const JobScript& script);

/// Finds settings that are valid alone, but not together.
std::vector<SettingProblem> checkScenario(const Scenario& scenario);

/// What is allowed, but will not do what it seems to.
std::vector<SettingProblem> warnOfScenario(const Scenario& scenario);

} // namespace tidemark
