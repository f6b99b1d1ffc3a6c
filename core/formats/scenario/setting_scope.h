#pragma once

#include "formats/scenario/json.h"
#include "formats/scenario/setting.h"

namespace tidemark {

/// `inputs[2]`.
std::string inputPath(std::size_t input);

std::size_t inputCount(const Json& scenario);

/// `time is event`, `partition_field is set`.
std::string describe(const SettingRule& rule);

/// The settings of a scenario, valid or not, as one of its inputs sees them. The JSON must outlive it.
class SettingScope {
public:
    explicit SettingScope(const Json& scenario, std::size_t input = 0) : m_scenario(&scenario), m_input(input) {}

    std::string pathOf(const Setting& setting) const;
    /// Null if the key is missing, null or empty text.
    const Json* given(const Setting& setting) const;
    /// As a form shows it; empty if it is not given.
    std::string givenText(const Setting& setting) const;
    std::string_view defaultOf(const Setting& setting) const;
    /// In the words of the scenario's engine.
    std::string_view labelOf(const Setting& setting) const;
    /// The name of the scenario's engine if it has no such setting, and otherwise empty.
    std::string engineLacking(const Setting& setting) const;

    /// The first rule that keeps the setting from having an effect, or null.
    const SettingRule* brokenRule(const Setting& setting) const;
    bool applies(const Setting& setting) const { return brokenRule(setting) == nullptr; }
    /// The row with this key that applies, or null.
    const Setting* applying(std::string_view key) const;
    /// The given value or the default; empty if the key does not apply.
    std::string effective(std::string_view key) const;

private:
    bool holds(const SettingRule& rule) const;

    const Json* m_scenario;
    std::size_t m_input;
};

} // namespace tidemark
