#pragma once

#include "formats/scenario/json.h"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tidemark {

/// Sets `watermark.interval`, `inputs[0].path` and the like, typed by the setting's kind. Lists take JSON or commas,
/// and `window` or `inputs[1]` a JSON object. Empty text removes the key. `parseScenario` judges the value.
Expected<void> setSetting(Json& scenario, std::string_view path, std::string_view text);

/// Paths and their new values, as `--set` takes them.
using SettingEdits = std::vector<std::pair<std::string, std::string>>;

/// Makes the edits in order, and stops at the first that fails.
Expected<void> setSettings(Json& scenario, const SettingEdits& edits);

} // namespace tidemark
