#pragma once

#include "exchange/yaml_section.h"

namespace tidemark::importing {

struct ArkFlowInput {
    /// As in a scenario, but without a type if it does not carry over and needs a stand-in.
    Json json;
    Origin origin;
};

/// One input, or those that `multiple_inputs` lists.
std::vector<ArkFlowInput> readArkFlowInputs(YamlSection& input, const std::filesystem::path& folder, Draft& draft);

} // namespace tidemark::importing
