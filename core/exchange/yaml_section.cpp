#include "exchange/yaml_section.h"

#include "model/text.h"

#include <charconv>

namespace tidemark::importing {

YamlSection::YamlSection(const YamlNode& node, std::string name) : m_node(node), m_name(std::move(name)) {
    if (node.kind != YamlNode::Kind::Map)
        refuse(node.line, "{} must hold keys and values", m_name.empty() ? "a stream" : m_name);
}

Origin YamlSection::origin(std::string_view key) const {
    const YamlNode* value = m_node.find(key);
    return {value != nullptr ? value->line : m_node.line, m_name + (m_name.empty() ? "" : ".") + firstWord(key)};
}

const YamlNode* YamlSection::take(std::string_view key) {
    m_taken.emplace(key);
    return m_node.find(key);
}

std::optional<YamlSection> YamlSection::section(std::string_view key) {
    const YamlNode* value = take(key);
    return value != nullptr ? std::optional(YamlSection(*value, origin(key).name)) : std::nullopt;
}

std::optional<std::string> YamlSection::text(std::string_view key) {
    return take(key) != nullptr ? std::optional(requiredText(key)) : std::nullopt;
}

std::string YamlSection::requiredText(std::string_view key) {
    const YamlNode& value = require(key);
    if (value.kind != YamlNode::Kind::Scalar)
        refuseValue(key, "must be a single value: if it is text, put it in quotes");
    return value.text;
}

std::vector<std::string> YamlSection::requiredList(std::string_view key) {
    const YamlNode& value = require(key);
    if (value.kind == YamlNode::Kind::Scalar)
        return {value.text};
    std::vector<std::string> items;
    for (const YamlNode& item : value.children) {
        if (value.kind != YamlNode::Kind::List || item.kind != YamlNode::Kind::Scalar)
            refuseValue(key, "must be a list of single values");
        items.push_back(item.text);
    }
    return items;
}

std::optional<bool> YamlSection::flag(std::string_view key) {
    const std::optional<std::string> given = text(key);
    if (!given)
        return std::nullopt;
    const std::string word = lowerCase(*given);
    if (word != "true" && word != "false")
        refuseValue(key, "must be true or false");
    return word == "true";
}

std::optional<std::int64_t> YamlSection::integer(std::string_view key) {
    const std::optional<std::string> given = text(key);
    if (!given)
        return std::nullopt;
    const std::string_view digits = *given;
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    if (error != std::errc() || end != digits.end() || value < 0)
        refuseValue(key, "must be a whole number, such as 10");
    return value;
}

void YamlSection::drop(std::string_view key, std::string_view reason, Draft& draft) {
    if (const YamlNode* value = take(key))
        draft.warn(value->line, "{} does not carry over: {}", origin(key).name, reason);
}

void YamlSection::dropRest(Draft& draft) const {
    for (const YamlNode& value : m_node.children) {
        // A key alone has nothing to carry over, and may be the piece of a password after a comma.
        if (value.kind != YamlNode::Kind::Null && !m_taken.contains(value.key))
            draft.warn(value.line, "{}{}{} does not carry over", m_name, m_name.empty() ? "" : ".",
                       firstWord(value.key));
    }
}

const YamlNode& YamlSection::require(std::string_view key) {
    const YamlNode* value = take(key);
    if (value == nullptr)
        refuseValue(key, "is missing");
    return *value;
}

void YamlSection::refuseValue(std::string_view key, std::string_view problem) const {
    const Origin place = origin(key);
    refuse(place.line, "{} {}", place.name, problem);
}

std::string firstWord(std::string_view text) {
    const std::size_t end = text.find_first_of(" \t\n:=");
    // No key or type of a configuration is long and has capitals, as a line of a private key has.
    constexpr std::size_t kLongestWithCapitals = 20;
    const std::string word(text.substr(0, end));
    if (word.size() > kLongestWithCapitals && lowerCase(word) != word)
        return "…";
    return word + (end == std::string_view::npos ? "" : "…");
}

} // namespace tidemark::importing
