#include "formats/scenario/scenario_parser.h"

#include "formats/scenario/job_script.h"
#include "formats/scenario/migration.h"
#include "formats/scenario/saved_comparison.h"
#include "formats/scenario/scenario_checks.h"
#include "formats/scenario/setting_keys.h"
#include "formats/scenario/setting_path.h"
#include "formats/scenario/setting_scope.h"
#include "formats/scenario/setting_table.h"
#include "formats/scenario/setting_text.h"
#include "formats/scenario/setting_value.h"
#include "model/event.h"
#include "model/invariant.h"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace tidemark {

struct ScenarioText {
    Json json;
    std::filesystem::path folder;
};

namespace {

using Problems = std::vector<SettingProblem>;

/// A problem that makes it pointless to look at any key.
std::optional<SettingProblem> checkFormat(const Json& json) {
    if (!json.is_object())
        return SettingProblem{"", R"(a scenario is a JSON object, such as {"inputs": […], "window": {…}})"};
    const auto version = json.find("version");
    if (version == json.end() || *version == kScenarioVersion)
        return std::nullopt;
    if (version->is_number() && *version > kScenarioVersion) {
        return SettingProblem{"version", fmt::format("this scenario is of version {}, but this Tidemark reads only up "
                                                     "to {}: install a newer one",
                                                     toJsonText(*version), kScenarioVersion)};
    }
    return SettingProblem{"version", fmt::format("must be a whole number from 1 to {}", kScenarioVersion)};
}

class ScenarioReader {
public:
    ScenarioReader(const Json& json, std::filesystem::path folder)
        : m_json(json), m_folder(std::move(folder)), m_errors(checkKeys(json)) {}

    tl::expected<ParsedScenario, Problems> read() {
        readInputs();
        InputSettings none;
        readRows(SettingScope(m_json), none, false);
        if (m_errors.empty()) {
            fillDerivedDefaults(m_parsed.scenario);
            m_errors = hasJob(m_json) ? readJob() : Problems();
        }
        if (m_errors.empty()) {
            m_errors = checkScenario(m_parsed.scenario);
            std::ranges::move(warnOfScenario(m_parsed.scenario), std::back_inserter(m_parsed.warnings));
        }
        if (!m_errors.empty())
            return tl::unexpected(std::move(m_errors));
        m_parsed.scenario.origin.text = std::make_shared<const ScenarioText>(ScenarioText{m_json, m_folder});
        return std::move(m_parsed);
    }

private:
    Problems readJob() {
        Problems problems;
        for (const auto& item : m_json.items()) {
            const std::string& key = item.key();
            if (key != "version" && key != kJobKey && key != "inputs" && key != "limits" && key != kComparisonKey &&
                !item.value().is_null())
                problems.push_back({key, "has no place beside job, whose script says all of that: remove it"});
        }
        const Expected<JobScript> script = loadJobScript(m_json, m_folder);
        if (!script)
            problems.push_back({"", script.error().message});
        return problems.empty() ? adoptJob(m_parsed.scenario, *script) : problems;
    }

    void readInputs() {
        constexpr std::size_t kMaxInputs = std::numeric_limits<InputId>::max();
        const std::size_t count = inputCount(m_json);
        if (count == 0 || count > kMaxInputs) {
            m_errors.push_back(
                {"inputs", fmt::format(R"(must list 1 to {} inputs, such as [{{"path": "events.csv"}}])", kMaxInputs)});
            return;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const SettingScope scope(m_json, i);
            InputSettings& input = m_parsed.scenario.inputs.emplace_back();
            readRows(scope, input, true);
            // Only here can an unset unit be told from one set to "auto".
            if (scope.effective("arrival_unit").empty())
                input.fields.arrivalUnit = input.fields.timeUnit;
        }
    }

    void readRows(const SettingScope& scope, InputSettings& input, bool perInput) {
        Policy& policy = m_parsed.scenario.policy;
        const SettingTargets targets{m_parsed.scenario,    policy,       policy.window,          policy.watermark,
                                     policy.trigger,       input,        input.source,           input.source.generator,
                                     input.source.network, input.fields, m_parsed.scenario.join, policy.engine};
        for (const Setting& setting : allSettings()) {
            if (setting.isPerInput() != perInput ||
                (!perInput && hasJob(m_json) && !setting.key.starts_with("limits.")))
                continue;
            if (scope.applies(setting))
                readRow(scope, setting, targets);
            else if (scope.given(setting) != nullptr && scope.applying(setting.key) == nullptr)
                checkIdleRow(scope, setting);
        }
    }

    void readRow(const SettingScope& scope, const Setting& setting, const SettingTargets& targets) {
        const Json* given = scope.given(setting);
        const std::string_view byDefault = scope.defaultOf(setting);
        if (given == nullptr && byDefault.empty()) {
            if (setting.required)
                m_errors.push_back({scope.pathOf(setting), missingMessage(setting)});
            return;
        }
        auto value = given != nullptr ? readSetting(setting, *given)
                                      : readSetting(setting, settingFromText(setting.kind, byDefault));
        if (!value) {
            m_errors.push_back({scope.pathOf(setting), value.error().message});
            return;
        }
        if (setting.kind == SettingKind::Path && std::get<std::string>(*value) != "-")
            *value = (m_folder / std::get<std::string>(*value)).string();
        if (setting.store != nullptr)
            setting.store(targets, std::move(*value));
    }

    static std::string missingMessage(const Setting& setting) {
        if (setting.kind == SettingKind::Path)
            return "is missing: choose the file to read";
        if (!setting.example.empty())
            return fmt::format("is missing: write it like {}", setting.example);
        return setting.starter.empty() ? "is missing" : fmt::format("is missing: try {}", setting.starter);
    }

    /// A value without effect must still be valid for one of the rows that share its key.
    void checkIdleRow(const SettingScope& scope, const Setting& setting) {
        const std::vector<const Setting*> rows = settingsNamed(setting.key);
        if (&setting != rows.front())
            return;
        const Json& given = *scope.given(setting);
        const auto valid =
            std::ranges::find_if(rows, [&](const Setting* row) { return readSetting(*row, given).has_value(); });
        if (valid == rows.end()) {
            m_errors.push_back({scope.pathOf(setting), readSetting(setting, given).error().message});
        } else {
            const std::string lacking = scope.engineLacking(**valid);
            m_parsed.warnings.push_back(
                {scope.pathOf(setting), lacking.empty()
                                            ? "has no effect unless " + describe(*scope.brokenRule(**valid))
                                            : fmt::format("has no effect, since {} has no such setting", lacking)});
        }
    }

    const Json& m_json;
    std::filesystem::path m_folder;
    Problems m_errors;
    ParsedScenario m_parsed;
};

} // namespace

tl::expected<ParsedScenario, Problems> parseScenario(const Json& json, const std::filesystem::path& folder) {
    const Json newest = migrated(json);
    if (const auto problem = checkFormat(newest))
        return tl::unexpected(Problems{*problem});
    return ScenarioReader(newest, folder).read();
}

const Json& sourceOf(const Scenario& scenario) {
    ensure(scenario.origin.text != nullptr, "the scenario was read from JSON");
    return scenario.origin.text->json;
}

std::optional<Scenario> withEdits(const Scenario& scenario,
                                  const std::vector<std::pair<std::string, std::string>>& edits) {
    if (!scenario.origin.text)
        return std::nullopt;
    Json json = scenario.origin.text->json;
    if (!setSettings(json, edits))
        return std::nullopt;
    auto parsed = parseScenario(json, scenario.origin.text->folder);
    if (!parsed || parsed->scenario.inputs.size() != scenario.inputs.size())
        return std::nullopt;
    // These may have been completed since the scenario was read.
    for (std::size_t index = 0; index < scenario.inputs.size(); ++index) {
        parsed->scenario.inputs[index].source.path = scenario.inputs[index].source.path;
        parsed->scenario.inputs[index].source.network = scenario.inputs[index].source.network;
    }
    return std::move(parsed->scenario);
}

} // namespace tidemark
