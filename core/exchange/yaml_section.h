#pragma once

#include "exchange/draft.h"
#include "exchange/yaml_tree.h"

#include <set>

namespace tidemark::importing {

/// A YAML mapping that remembers which keys were read, so that it can name the others.
/// It refuses a value of the wrong shape, and never repeats a value in a message.
class YamlSection {
public:
    /// `name` is like `buffer.join`, and empty for the top level.
    YamlSection(const YamlNode& node, std::string name);

    Origin origin() const { return {m_node.line, m_name}; }
    Origin origin(std::string_view key) const;

    const YamlNode* take(std::string_view key);
    std::optional<YamlSection> section(std::string_view key);
    std::optional<std::string> text(std::string_view key);
    std::string requiredText(std::string_view key);
    /// A single value counts as a list of one.
    std::vector<std::string> requiredList(std::string_view key);
    std::optional<bool> flag(std::string_view key);
    /// It is not negative.
    std::optional<std::int64_t> integer(std::string_view key);

    /// Warns of the key, if it is there.
    void drop(std::string_view key, std::string_view reason, Draft& draft);
    /// Warns of each key that was not read.
    void dropRest(Draft& draft) const;

private:
    const YamlNode& require(std::string_view key);
    [[noreturn]] void refuseValue(std::string_view key, std::string_view problem) const;

    const YamlNode& m_node;
    std::string m_name;
    std::set<std::string, std::less<>> m_taken;
};

/// The first word of a key or type. After a slip such as `password:secret`, the rest may be a secret.
std::string firstWord(std::string_view text);

} // namespace tidemark::importing
