#pragma once

#include "formats/scenario/scenario_file.h"
#include "formats/scenario/scenario_parser.h"
#include "formats/scenario/setting_path.h"

#include <nlohmann/json.hpp>

#include <stdexcept>

namespace tidemark {

/// Paths and values, as `--set` takes them.
using Edits = std::vector<std::pair<std::string, std::string>>;

inline Json jsonOf(std::string_view text, const Edits& edits = {}) {
    Json json = Json::parse(text);
    for (const auto& [path, value] : edits) {
        if (const Expected<void> set = setSetting(json, path, value); !set)
            throw std::invalid_argument(set.error().message);
    }
    return json;
}

/// Throws if the scenario is not valid.
inline Scenario scenarioOf(std::string_view text, const Edits& edits = {}) {
    const auto parsed = parseScenario(jsonOf(text, edits), {});
    if (!parsed)
        throw std::invalid_argument(describe(parsed.error().front()));
    return parsed->scenario;
}

/// 600 events of three keys, some of them late and some too late.
constexpr std::string_view kStragglers = R"json({
    "inputs": [{"name": "sensors", "type": "generator", "seed": 7, "rate": 5, "count": 600, "delay": "600ms",
                "straggler_share": 0.1, "straggler_delay": "11s"}],
    "time": "event", "group_by": ["key"], "window": {"type": "tumbling", "size": "5s"},
    "watermark": {"max_out_of_orderness": "1s"}, "allowed_lateness": "1s", "aggregates": ["sum(value)"]})json";

} // namespace tidemark
