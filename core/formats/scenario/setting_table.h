#pragma once

#include "formats/scenario/setting.h"

#include <array>

namespace tidemark {

constexpr std::int64_t kScenarioVersion = 1;
inline constexpr std::array<Section, 5> kSections{Section::Inputs, Section::Window, Section::Watermark,
                                                  Section::LateData, Section::Results};

std::string_view titleOf(Section section);

/// Every setting, section by section, in the order of the forms.
const std::vector<Setting>& allSettings();

/// The rows with this key: usually one, none if it is unknown.
std::vector<const Setting*> settingsNamed(std::string_view key);

// The parts that `allSettings` is made of.
std::vector<Setting> inputSettingRows();
std::vector<Setting> generatorSettingRows();
std::vector<Setting> networkSettingRows();
std::vector<Setting> joinSettingRows();
std::vector<Setting> windowSettingRows();
std::vector<Setting> watermarkSettingRows();
std::vector<Setting> lateDataSettingRows();
std::vector<Setting> resultSettingRows();

} // namespace tidemark
