#include "formats/scenario/setting_scope.h"

#include "formats/scenario/setting_table.h"
#include "formats/scenario/setting_text.h"
#include "model/spelling.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {
namespace {

const Json* descend(const Json& node, std::string_view key) {
    // `"codec": "csv"` is short for `"codec": {"type": "csv"}`.
    if (node.is_string() && key == "type")
        return &node;
    const std::size_t dot = key.find('.');
    const auto child = node.find(std::string(key.substr(0, dot)));
    if (child == node.end())
        return nullptr;
    return dot == std::string_view::npos ? &*child : descend(*child, key.substr(dot + 1));
}

} // namespace

std::string inputPath(std::size_t input) {
    return fmt::format("inputs[{}]", input);
}

std::size_t inputCount(const Json& scenario) {
    const Json* inputs = descend(scenario, "inputs");
    return inputs != nullptr && inputs->is_array() ? inputs->size() : 0;
}

std::string describe(const SettingRule& rule) {
    if (rule.values.front().empty())
        return fmt::format("{}{} is {}", rule.isOfAnyInput ? "an input's " : "", rule.key,
                           rule.negated ? "set" : "not set");
    std::vector<std::string_view> named = rule.values;
    std::erase(named, "");
    return fmt::format("{} is {}{}", rule.key, rule.negated ? "not " : "", listAlternatives(named));
}

std::string SettingScope::pathOf(const Setting& setting) const {
    return setting.isPerInput() ? fmt::format("{}.{}", inputPath(m_input), setting.key) : std::string(setting.key);
}

const Json* SettingScope::given(const Setting& setting) const {
    if (setting.isPerInput() && m_input >= inputCount(*m_scenario))
        return nullptr;
    const Json* value = descend(setting.isPerInput() ? m_scenario->at("inputs").at(m_input) : *m_scenario, setting.key);
    if (value == nullptr || value->is_null() || (value->is_string() && value->get_ref<const std::string&>().empty()))
        return nullptr;
    return value;
}

std::string SettingScope::givenText(const Setting& setting) const {
    const Json* value = given(setting);
    return value == nullptr ? "" : settingToText(setting.kind, *value);
}

std::string_view SettingScope::defaultOf(const Setting& setting) const {
    for (const ConditionalDefault& candidate : setting.defaultWhen) {
        if (holds(candidate.when))
            return candidate.value;
    }
    return setting.byDefault;
}

std::string_view SettingScope::labelOf(const Setting& setting) const {
    for (const ConditionalLabel& candidate : setting.labelWhen) {
        if (holds(candidate.when))
            return candidate.label;
    }
    return setting.label;
}

std::string SettingScope::engineLacking(const Setting& setting) const {
    const auto excludes = [this](const SettingRule& rule) { return rule.key == kEngineKey && !holds(rule); };
    if (std::ranges::none_of(setting.when, excludes))
        return {};
    const std::string name = effective(kEngineKey);
    const auto engine = std::ranges::find(allEngines(), name, &EngineTraits::name);
    return engine == allEngines().end() ? name : std::string(engine->label);
}

const SettingRule* SettingScope::brokenRule(const Setting& setting) const {
    const auto broken = std::ranges::find_if(setting.when, [this](const SettingRule& rule) { return !holds(rule); });
    return broken == setting.when.end() ? nullptr : &*broken;
}

const Setting* SettingScope::applying(std::string_view key) const {
    for (const Setting* setting : settingsNamed(key)) {
        if (applies(*setting))
            return setting;
    }
    return nullptr;
}

std::string SettingScope::effective(std::string_view key) const {
    const Setting* setting = applying(key);
    if (setting == nullptr)
        return {};
    std::string text = given(*setting) == nullptr ? std::string(defaultOf(*setting)) : givenText(*setting);
    // Rules know zero by one spelling.
    if (setting->kind == SettingKind::Span && parseDuration(text) == kZeroDuration)
        return "0s";
    return text;
}

bool SettingScope::holds(const SettingRule& rule) const {
    const auto fits = [&](const std::string& value) {
        return (std::ranges::count(rule.values, value) > 0) != rule.negated;
    };
    if (!rule.isOfAnyInput)
        return fits(effective(rule.key));
    const Setting& setting = *settingsNamed(rule.key).front();
    for (std::size_t input = 0; input < inputCount(*m_scenario); ++input) {
        if (fits(SettingScope(*m_scenario, input).givenText(setting)))
            return true;
    }
    return false;
}

} // namespace tidemark
