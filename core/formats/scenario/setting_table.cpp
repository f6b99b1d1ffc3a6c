#include "formats/scenario/setting_table.h"

#include <algorithm>

namespace tidemark {
namespace {

struct SectionRows {
    std::string_view title;
    std::vector<Setting> (*rows)();
};

std::vector<Setting> resultAndJoinRows() {
    std::vector<Setting> rows = resultSettingRows();
    std::ranges::move(joinSettingRows(), std::back_inserter(rows));
    return rows;
}

constexpr std::array<SectionRows, kSections.size()> kSectionRows{{
    {"Inputs", inputSettingRows},
    {"Window", windowSettingRows},
    {"Watermark", watermarkSettingRows},
    {"Late data", lateDataSettingRows},
    {"Results", resultAndJoinRows},
}};

std::vector<Setting> collectSettings() {
    std::vector<Setting> settings;
    for (const Section section : kSections) {
        for (Setting& row : kSectionRows.at(static_cast<std::size_t>(section)).rows()) {
            row.section = section;
            settings.push_back(std::move(row));
        }
    }
    return settings;
}

} // namespace

std::string_view titleOf(Section section) {
    return kSectionRows.at(static_cast<std::size_t>(section)).title;
}

const std::vector<Setting>& allSettings() {
    static const std::vector<Setting> kSettings = collectSettings();
    return kSettings;
}

std::vector<const Setting*> settingsNamed(std::string_view key) {
    std::vector<const Setting*> rows;
    for (const Setting& setting : allSettings()) {
        if (setting.key == key)
            rows.push_back(&setting);
    }
    return rows;
}

} // namespace tidemark
