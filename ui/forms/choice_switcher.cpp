#include "forms/choice_switcher.h"

#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "model/round_durations.h"
#include "model/time_text.h"

#include <nlohmann/json.hpp>
#include <numeric>

namespace tidemark {
namespace {

std::string starterFor(const SettingScope& scope, const Setting& setting) {
    constexpr int kSlidesPerWindow = 4;
    if (setting.key == "window.slide" && setting.required) {
        if (!scope.effective("window.timezone").empty())
            return formatDuration(kDay);
        if (const auto size = parseDuration(scope.effective("window.size")))
            return formatDuration(roundDurationBelow(*size / kSlidesPerWindow));
    }
    if (const auto size = parseDuration(scope.effective("window.size")); size && setting.key == "window.step") {
        const Duration round =
            scope.effective("window.timezone").empty() ? roundDurationBelow(*size / kSlidesPerWindow) : kDay;
        return formatDuration(Duration(std::gcd(size->count(), round.count())));
    }
    if (setting.key == "time_field" && scope.effective("type") == "inline")
        return "ts"; // as in the starter records
    return std::string(setting.starter);
}

} // namespace

SettingEdits ChoiceSwitcher::switchTo(const ScenarioDocument& document, const Setting& choice, std::size_t input,
                                      const std::string& value) {
    const SettingScope before(document.json(), input);
    Json json = document.json();
    const SettingScope after(json, input);
    SettingEdits edits;
    const auto edit = [&](const Setting& setting, const std::string& text) {
        edits.emplace_back(after.pathOf(setting), text);
        std::ignore = setSetting(json, edits.back().first, text);
    };
    edit(choice, value);
    // The settings of event time and of other engines stay in the scenario, so that even a saved one can be switched
    // back.
    if (choice.key == "time" || choice.key == kEngineKey || before.effective(choice.key) == value)
        return edits;

    // Another type of input has other records, so its fields go aside too.
    const auto isRenewed = [&](const Setting& setting) {
        return choice.key == "type" && setting.isPerInput() && &setting != &choice && setting.key != "name";
    };
    for (const Setting& setting : allSettings()) {
        if (before.applies(setting) && (isRenewed(setting) || !after.applies(setting))) {
            m_aside[placeOf(before, setting)] = before.givenText(setting);
            edit(setting, "");
        }
    }
    suitGapToSize(before);
    for (const Setting& setting : allSettings()) {
        if (after.applies(setting) && (isRenewed(setting) || !before.applies(setting)) && !after.given(setting))
            edit(setting, valueOnReturn(after, setting));
    }
    return edits;
}

/// The size of the windows so far tells the scale of the data, which a fixed first gap would miss.
void ChoiceSwitcher::suitGapToSize(const SettingScope& before) {
    const Setting& gap = *settingsNamed("window.gap").front();
    const Setting& size = *settingsNamed("window.size").front();
    if (const auto length = parseDuration(before.effective("window.size"));
        length && before.applies(size) && *length >= kMinute)
        m_aside.try_emplace(placeOf(before, gap), formatDuration(roundDurationBelow(*length / 2)));
}

ChoiceSwitcher::Place ChoiceSwitcher::placeOf(const SettingScope& scope, const Setting& setting) {
    return {&setting, scope.pathOf(setting), setting.isPerInput() ? scope.effective("type") : ""};
}

std::string ChoiceSwitcher::valueOnReturn(const SettingScope& scope, const Setting& setting) {
    const auto kept = m_aside.find(placeOf(scope, setting));
    return kept == m_aside.end() ? starterFor(scope, setting) : kept->second;
}

} // namespace tidemark
