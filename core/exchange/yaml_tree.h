#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tidemark::importing {

struct YamlNode {
    enum class Kind { Null, Scalar, List, Map };

    Kind kind = Kind::Null;
    /// In a map, that of its key.
    int line = 1;
    std::string key;
    std::string text;
    std::vector<YamlNode> children;

    /// Null if this is not a map, or the key is absent or has no value.
    const YamlNode* find(std::string_view name) const;
};

/// The documents that are not empty, with aliases and merge keys expanded. Refuses what would be large or deep.
std::vector<YamlNode> parseYaml(const std::string& text);

} // namespace tidemark::importing
