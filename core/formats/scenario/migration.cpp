#include "formats/scenario/migration.h"

#include "formats/scenario/saved_comparison.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"

namespace tidemark {
namespace {

/// Writes out a default of version 1.
void keepDefault(Json& scenario, std::string_view key, std::string_view value, std::size_t input = 0) {
    const SettingScope scope(scenario, input);
    const Setting& setting = *settingsNamed(key).front();
    const std::string path = scope.pathOf(setting);
    if (scope.given(setting) == nullptr)
        std::ignore = setSetting(scenario, path, value);
    // The other side of a comparison says with empty text that it has the default.
    if (const auto other = scenario.find(kComparisonKey);
        other != scenario.end() && other->contains(path) && other->at(path) == "")
        other->at(path) = value;
}

} // namespace

Json migrated(Json scenario) {
    if (!scenario.is_object() || scenario.value("version", Json()) != 1)
        return scenario;
    scenario["version"] = kScenarioVersion;
    keepDefault(scenario, "time", "processing");
    keepDefault(scenario, "on_end", "flush");
    if (!SettingScope(scenario).effective("join.query").empty())
        keepDefault(scenario, "join.on_missing", "skip");
    for (std::size_t input = 0; input < inputCount(scenario); ++input) {
        const SettingScope scope(scenario, input);
        if (scope.effective("type") != "kafka")
            continue;
        keepDefault(scenario, "isolation", "read_committed", input);
        if (scope.effective("until").empty())
            keepDefault(scenario, "merge_partitions", "false", input);
    }
    return scenario;
}

Json migratedFromFirstRelease(Json scenario) {
    if (scenario.is_object())
        scenario.emplace("version", 1);
    return migrated(std::move(scenario));
}

Json withVersion(const Json& scenario) {
    Json versioned{{"version", kScenarioVersion}};
    if (scenario.is_object())
        versioned.update(scenario);
    return versioned;
}

} // namespace tidemark
