#pragma once

#include <string>

namespace tidemark {

/// Prints the scenario for another engine's configuration, and returns the exit status.
int importCommand(const std::string& path);

} // namespace tidemark
