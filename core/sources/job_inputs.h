#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"

#include <filesystem>
#include <functional>
#include <map>

namespace tidemark {

/// What a user says of a job's tables, besides their inputs.
struct TableChoices {
    /// How many partitions each has.
    std::map<std::string, std::int64_t> partitions;
    /// A table without an input gets made-up rows, whatever its connector.
    bool makesUpRows = false;
    /// Changes the scenario once each table has its input.
    std::function<Expected<void>(Json&)> edit = [](Json&) { return Expected<void>(); };
};

/// The entry of `inputs` for what a user names as a table's source: `made-up`, a data file, or a scenario or a
/// recording whose input it takes. Its paths are relative to `folder`.
Expected<Json> inputForTable(const std::string& table, const std::string& source, const std::filesystem::path& folder);

/// Gives each table of the job an input, if it has none, and looks into each file to say how it is read. It connects
/// nowhere. Returns what the user should know. An error may have several lines.
Expected<std::vector<std::string>> completeJobInputs(Json& scenario, const std::filesystem::path& folder,
                                                     const TableChoices& choices);

/// The scenario with another script. Each table keeps its input, and made-up rows are made anew to fit. If the script
/// has an error, the inputs stay as they are.
Json withScript(Json scenario, std::string script, const std::filesystem::path& folder);

} // namespace tidemark
