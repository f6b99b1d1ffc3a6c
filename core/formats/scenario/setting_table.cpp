#include "formats/scenario/setting_table.h"

#include "formats/scenario/job_script.h"

#include <algorithm>

namespace tidemark {
namespace {

struct SectionRows {
    Section section;
    std::string_view title;
    std::vector<Setting> (*rows)();
};

std::vector<Setting> resultAndJoinRows() {
    std::vector<Setting> rows = resultSettingRows();
    std::ranges::move(joinSettingRows(), std::back_inserter(rows));
    return rows;
}

std::vector<Setting> jobRows() {
    return {{.key = kJobKey,
             .label = "Job",
             .help = "A Flink SQL script to run in place of the window: the name of its .sql file, or its text. Each "
                     "input has the name of a table. Of the other settings, only the limits go with it."}};
}

constexpr std::array<SectionRows, kSections.size() + 1> kSectionRows{{
    {Section::Inputs, "Inputs", inputSettingRows},
    {Section::Window, "Window", windowSettingRows},
    {Section::Engine, "Engine", engineSettingRows},
    {Section::Watermark, "Watermark", watermarkSettingRows},
    {Section::LateData, "Late data", lateDataSettingRows},
    {Section::Results, "Results", resultAndJoinRows},
    {Section::Job, "Job", jobRows},
}};

std::vector<Setting> collectSettings() {
    std::vector<Setting> settings;
    for (const SectionRows& part : kSectionRows) {
        for (Setting& row : part.rows()) {
            row.section = part.section;
            settings.push_back(std::move(row));
        }
    }
    return settings;
}

} // namespace

std::string_view titleOf(Section section) {
    return std::ranges::find(kSectionRows, section, &SectionRows::section)->title;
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
