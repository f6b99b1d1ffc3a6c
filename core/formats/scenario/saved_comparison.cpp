#include "formats/scenario/saved_comparison.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"

#include <nlohmann/json.hpp>

namespace tidemark {

Json withComparison(Json scenario, const Scenario& pinned) {
    Json differences = Json::object();
    for (std::size_t input = 0; input < std::min(inputCount(scenario), pinned.inputs.size()); ++input) {
        const SettingScope a(sourceOf(pinned), input);
        const SettingScope b(scenario, input);
        for (const Setting& setting : allSettings()) {
            if (!setting.reopens && a.givenText(setting) != b.givenText(setting))
                differences[a.pathOf(setting)] = a.givenText(setting);
        }
    }
    if (pinned.policy.job)
        differences[kJobKey] = scriptWithoutSecrets(*pinned.policy.job) + "\n";
    scenario[kComparisonKey] = std::move(differences);
    return scenario;
}

Expected<std::optional<Scenario>> savedComparisonOf(const Scenario& scenario) {
    const Json& json = sourceOf(scenario);
    const auto differences = json.find(kComparisonKey);
    if (differences == json.end())
        return std::nullopt;
    std::vector<std::pair<std::string, std::string>> edits;
    for (const auto& item : differences->items())
        edits.emplace_back(item.key(),
                           item.value().is_string() ? item.value().get<std::string>() : toJsonText(item.value()));
    std::optional<Scenario> pinned = differences->is_object() ? withEdits(scenario, edits) : std::nullopt;
    if (!pinned)
        return failure(R"({}: must hold settings that give a valid scenario, such as {{"allowed_lateness": "0s"}})",
                       kComparisonKey);
    return pinned;
}

} // namespace tidemark
