#pragma once

#include "formats/scenario/json.h"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <vector>

namespace tidemark {

struct ImportedScenario {
    /// Passes `parseScenario`. Its paths are absolute, so it can be saved anywhere.
    Json json;
    /// What did not carry over, and what was made up.
    std::vector<std::string> warnings;
};

/// The bytes of a file, or for `-` of standard input. It stops soon after there are too many to import.
Expected<std::string> readConfiguration(const std::filesystem::path& path);

/// Reads ArkFlow YAML or a StreamSQL statement that was found in `folder`. An error names the line and the cause.
Expected<ImportedScenario> importConfiguration(std::string_view bytes, const std::filesystem::path& folder);

} // namespace tidemark
