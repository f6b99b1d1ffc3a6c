#pragma once

#include "formats/atomic_file.h"
#include "formats/scenario/json.h"

#include <filesystem>

namespace tidemark {

/// A comment or a Markdown fence before the JSON is a fault to report, not a sign of data.
constexpr bool mayStartDocument(char first) {
    return first == '{' || first == '/' || first == '`';
}

/// Tells a scenario, even a faulty one, from data. It reads only the start, and nothing of a pipe.
bool isScenarioFile(const std::filesystem::path& path);

/// Checks the syntax only; `parseScenario` judges the settings.
Expected<Json> loadScenarioFile(const std::filesystem::path& path);

/// Rewrites the paths that are relative to `from`, so that they lead to the same files from `to`.
void movePaths(Json& scenario, const std::filesystem::path& from, const std::filesystem::path& to);

/// Makes the absolute paths that lead into `folder` relative, so that scenario and data can travel together.
void shortenPaths(Json& scenario, const std::filesystem::path& folder);

/// Replaces the file whole or not at all. The scenario's paths are relative to `oldFolder`.
Expected<void> saveScenarioFile(const std::filesystem::path& path, Json scenario,
                                const std::filesystem::path& oldFolder);

} // namespace tidemark
