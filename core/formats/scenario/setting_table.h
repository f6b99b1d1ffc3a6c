#pragma once

#include "formats/scenario/setting.h"

#include <array>

namespace tidemark {

constexpr std::int64_t kScenarioVersion = 2;
inline constexpr std::array kSections{Section::Inputs,    Section::Window,   Section::Engine,
                                      Section::Watermark, Section::LateData, Section::Results};

std::string_view titleOf(Section section);

/// Every setting, section by section, in the order of the forms.
const std::vector<Setting>& allSettings();

/// The rows with this key: usually one, none if it is unknown.
std::vector<const Setting*> settingsNamed(std::string_view key);

/// How a scenario spells one of the choices of the setting `key`.
template <typename Enum>
std::string_view spellingOf(std::string_view key, Enum choice) {
    const std::vector<SettingChoice>& choices = settingsNamed(key).front()->choices;
    return std::ranges::find(choices, static_cast<std::int64_t>(choice), &SettingChoice::stored)->value;
}

constexpr std::string_view kEngineKey = "engine.type";

/// Holds for the engines that have the feature.
SettingRule engineHas(bool EngineTraits::*feature);

/// Holds unless the rules are Tidemark's own.
SettingRule isRealEngine();

// The parts that `allSettings` is made of.
std::vector<Setting> inputSettingRows();
std::vector<Setting> generatorSettingRows();
std::vector<Setting> networkSettingRows();
std::vector<Setting> joinSettingRows();
std::vector<Setting> windowSettingRows();
std::vector<Setting> engineSettingRows();
std::vector<Setting> watermarkSettingRows();
std::vector<Setting> lateDataSettingRows();
std::vector<Setting> resultSettingRows();

} // namespace tidemark
