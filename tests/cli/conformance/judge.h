#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string>

namespace tidemark::conformance {

/// What is wrong, if anything.
using Fault = std::optional<std::string>;

/// `rows` is the array of lines that `run` printed.
Fault judgeRun(const nlohmann::json& expect, const nlohmann::json& rows);

/// `rows` is the array of lines that `doctor` printed. Only the first finding counts.
Fault judgeFindings(const nlohmann::json& expectedCodes, const nlohmann::json& rows);

} // namespace tidemark::conformance
