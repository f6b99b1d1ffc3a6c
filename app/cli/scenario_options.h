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
    /// A scenario, a job, a recording or a data file.
    std::string path;
    std::string timeField, arrivalField, partitionField, outOfOrderness, lateness, engine;
    std::string tumbling, sliding, cumulating, session, counting;
    std::vector<std::string> groupBy, aggregates;
    /// Each `path=value`.
    std::vector<std::string> settings;
    /// For a job, each `table=source` and `table=count`.
    std::vector<std::string> tableInputs, tablePartitions;
    bool makesUpRows = false;
};

struct LoadedScenario {
    std::filesystem::path path;
    Json json;
    std::filesystem::path folder;
    Scenario scenario;
    /// The file holds only records.
    bool isData = false;
};

// These print warnings and errors, and on failure give the exit status.

/// Fills in all but `scenario`.
tl::expected<LoadedScenario, int> loadDocument(const std::string& path);
/// `refusingCommand` is the name of a command that does not work on a job, or empty.
tl::expected<LoadedScenario, int> loadScenario(const ScenarioOptions& options, std::string_view refusingCommand);

} // namespace tidemark
