#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"

namespace tidemark {

/// The key under which a scenario, B, keeps the one that it is compared with, A. It holds the settings in which A
/// differs, as `--set` takes them.
constexpr std::string_view kComparisonKey = "compare_with";

/// The scenario's JSON with `pinned` as its A. Settings that choose the sources are left out, since both share them.
Json withComparison(Json scenario, const Scenario& pinned);

/// The A of a scenario, if it has one.
Expected<std::optional<Scenario>> savedComparisonOf(const Scenario& scenario);

} // namespace tidemark
