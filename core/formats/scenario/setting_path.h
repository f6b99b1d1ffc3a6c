#pragma once

#include "formats/scenario/json.h"

#include <string_view>

namespace tidemark {

/// Sets `watermark.interval`, `inputs[0].path` and the like, typed by the setting's kind. Lists take JSON or commas,
/// and `window` or `inputs[1]` a JSON object. Empty text removes the key. `parseScenario` judges the value.
Expected<void> setSetting(Json& scenario, std::string_view path, std::string_view text);

} // namespace tidemark
