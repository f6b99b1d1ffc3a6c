#pragma once

#include "formats/scenario/json.h"
#include "model/error.h"
#include "model/scenario.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tidemark {

/// The arguments that say which scenario to use, and what to change in it.
struct ScenarioOptions {
    /// A scenario or a data file.
    std::string path;
    std::string timeField, arrivalField, partitionField, outOfOrderness, lateness, engine;
    std::string tumbling, sliding, cumulating, session, counting;
    std::vector<std::string> groupBy, aggregates;
    /// Each `path=value`.
    std::vector<std::string> settings;
};

struct LoadedScenario {
    std::filesystem::path path;
    Json json;
    std::filesystem::path folder;
    Scenario scenario;
};

/// Prints warnings and errors, and on failure gives the exit status.
tl::expected<LoadedScenario, int> loadScenario(const ScenarioOptions& options);

} // namespace tidemark
