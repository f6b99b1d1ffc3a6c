#pragma once

#include <string>

namespace tidemark {

struct SettingProblem {
    /// Such as `inputs[0].time_field`; empty for the scenario as a whole.
    std::string path;
    std::string message;

    bool operator==(const SettingProblem&) const = default;
};

inline std::string describe(const SettingProblem& problem) {
    return problem.path.empty() ? problem.message : problem.path + ": " + problem.message;
}

} // namespace tidemark
