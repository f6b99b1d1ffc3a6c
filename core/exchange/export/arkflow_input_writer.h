#pragma once

#include "exchange/export/notes.h"
#include "model/scenario.h"

namespace tidemark::exporting {

struct ArkFlowSource {
    /// A YAML mapping, not indented.
    std::vector<std::string> lines;
    /// ArkFlow reads a file into columns, and anything else into whole messages.
    bool isFile = false;
};

ArkFlowSource arkFlowSource(const InputSettings& input, std::size_t index, Notes& notes);

} // namespace tidemark::exporting
