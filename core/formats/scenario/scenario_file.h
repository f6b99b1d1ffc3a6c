#pragma once

#include "formats/atomic_file.h"
#include "formats/scenario/json.h"

#include <filesystem>

namespace tidemark {

/// At least `limit` bytes of a file that may be a JSON document, from its first sign on. Empty for any other, and for a
/// pipe.
std::string startOfDocument(const std::filesystem::path& path, std::size_t limit);

/// Tells a scenario, even a faulty one, from data. It reads only the start, and nothing of a pipe.
bool isScenarioFile(const std::filesystem::path& path);

/// Gives it in the newest format. It checks the syntax only; `parseScenario` judges the settings.
Expected<Json> loadScenarioFile(const std::filesystem::path& path);

/// Rewrites the paths that are relative to `from`, so that they lead to the same files from `to`.
void movePaths(Json& scenario, const std::filesystem::path& from, const std::filesystem::path& to);

/// Makes the absolute paths that lead into `folder` relative, so that scenario and data can travel together.
void shortenPaths(Json& scenario, const std::filesystem::path& folder);

/// Replaces the file whole or not at all. The scenario's paths are relative to `oldFolder`.
Expected<void> saveScenarioFile(const std::filesystem::path& path, Json scenario,
                                const std::filesystem::path& oldFolder);

} // namespace tidemark
