#pragma once

#include "model/scenario.h"

#include <tidemark/config.h>

namespace tidemark::embed {

struct CheckedConfig {
    Scenario scenario;
    std::vector<std::string> warnings;
};

/// Both go through `parseScenario`, and throw `ConfigError`.
CheckedConfig checkConfig(const Config& config);
CheckedConfig checkScenarioText(std::string_view text);

} // namespace tidemark::embed
