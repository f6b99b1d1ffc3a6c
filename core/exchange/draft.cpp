#include "exchange/draft.h"

#include "formats/scenario/scenario_parser.h"

namespace tidemark::importing {
namespace {

constexpr std::size_t kMostInputs = 64;

} // namespace

void Draft::set(const std::string& path, Json value, Origin origin) {
    const std::size_t dot = path.find('.');
    Json& outer = m_json[path.substr(0, dot)];
    (dot == std::string::npos ? outer : outer[path.substr(dot + 1)]) = std::move(value);
    m_origins[path] = std::move(origin);
}

bool Draft::setIfValid(const std::string& key, Json value, const Origin& origin) {
    set(key, std::move(value), origin);
    const auto parsed = parseScenario(runnable(), {});
    if (!parsed) {
        m_json.erase(key);
        warn(origin.line, "{} does not carry over: {}", origin.name, parsed.error().front().message);
    }
    return parsed.has_value();
}

void Draft::addInput(Json input, Origin origin) {
    Json& inputs = m_json["inputs"];
    if (inputs.size() == kMostInputs)
        refuse(origin.line, "there are more than {} inputs", kMostInputs);
    m_origins[fmt::format("inputs[{}]", inputs.size())] = std::move(origin);
    inputs.push_back(std::move(input));
}

Scenario Draft::scenario() const {
    auto parsed = parseScenario(runnable(), {});
    if (!parsed) {
        const SettingProblem& problem = parsed.error().front();
        const Origin origin = originOf(problem);
        refuse(origin.line, "{}: {}", origin.name, problem.message);
    }
    return std::move(parsed->scenario);
}

ImportedScenario Draft::finish() {
    scenario();
    const auto parsed = parseScenario(m_json, {});
    for (const SettingProblem& problem : parsed.value().warnings) {
        const Origin origin = originOf(problem);
        warn(origin.line, "{} {}", origin.name, problem.message);
    }
    std::vector<std::string> warnings;
    for (const auto& [line, message] : m_warnings)
        warnings.push_back(atLine(line, message));
    return {std::move(m_json), std::move(warnings)};
}

Json Draft::runnable() const {
    Json json = m_json;
    if (json["inputs"].empty())
        json["inputs"].push_back({{"type", "generator"}});
    return json;
}

Origin Draft::originOf(const SettingProblem& problem) const {
    if (const auto exact = m_origins.find(problem.path); exact != m_origins.end())
        return exact->second;
    const std::size_t dot = problem.path.find('.');
    const auto outer = m_origins.find(problem.path.substr(0, dot));
    if (outer == m_origins.end())
        return {0, problem.path};
    return {outer->second.line, outer->second.name + problem.path.substr(dot)};
}

} // namespace tidemark::importing
