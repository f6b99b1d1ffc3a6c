#pragma once

#include <string>
#include <vector>

namespace tidemark {

/// A change of settings that can be applied as it stands.
struct Fix {
    std::string label;
    /// Paths and values, as `--set` takes them.
    std::vector<std::pair<std::string, std::string>> edits;

    bool operator==(const Fix&) const = default;
};

} // namespace tidemark
