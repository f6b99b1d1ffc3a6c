#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"

#include <filesystem>

namespace tidemark {

/// It reads only the start, and nothing of a pipe.
bool isRecordingFile(const std::filesystem::path& path);

/// The text that a recording keeps of a scenario, of which `json` is the source.
std::string scenarioToRecord(Json json, const Scenario& scenario);

/// The names of the inputs in such a text.
Expected<std::vector<std::string>> recordedInputNames(std::string_view text);

/// The recorded scenario, with each input replaced by its replay. Its paths are relative to the recording's folder.
Expected<Json> loadReplayScenario(const std::filesystem::path& recording);

} // namespace tidemark
