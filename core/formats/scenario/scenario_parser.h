#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting_problem.h"
#include "model/scenario.h"

#include <filesystem>
#include <vector>

namespace tidemark {

struct ParsedScenario {
    Scenario scenario;
    /// Valid settings that have no effect. They stay in the JSON, and do not reach `scenario`.
    std::vector<SettingProblem> warnings;
};

/// Fills in all defaults and resolves paths against `folder`, or gives the errors: at least one.
tl::expected<ParsedScenario, std::vector<SettingProblem>> parseScenario(const Json& json,
                                                                        const std::filesystem::path& folder);

/// What `parseScenario` read the scenario from.
const Json& sourceOf(const Scenario& scenario);

/// The scenario that `parseScenario` would have given with these paths set to these values. None if that is invalid.
/// Its inputs stay where they are.
std::optional<Scenario> withEdits(const Scenario& scenario,
                                  const std::vector<std::pair<std::string, std::string>>& edits);

} // namespace tidemark
