#include "audit/column_mapping.h"

#include "model/text.h"
#include "values/field_value.h"

#include <fmt/ranges.h>

namespace tidemark {

std::vector<std::string> rolesOf(const Scenario& scenario) {
    std::vector<std::string> roles = scenario.groupBy;
    roles.insert(roles.end(), {"start", "end", "count"});
    for (const Aggregate& aggregate : scenario.policy.aggregates) {
        if (aggregate.name != "count")
            roles.push_back(aggregate.name);
    }
    return roles;
}

const JobOutput::Column* columnOf(const JobOutput& output, const ColumnMapping& mapping, const std::string& role) {
    const auto tie = mapping.find(role);
    return tie == mapping.end() || tie->second.empty() ? nullptr : output.find(tie->second);
}

Expected<void> checkMapping(const JobOutput& output, const ColumnMapping& mapping, const Scenario& scenario) {
    std::vector<std::string> names;
    std::ranges::transform(output.columns, std::back_inserter(names), &JobOutput::Column::name);
    const std::string columns = abridged(fmt::to_string(fmt::join(names, ", ")), 400);
    const std::vector<std::string> roles = rolesOf(scenario);
    for (const auto& [role, column] : mapping) {
        if (std::ranges::count(roles, role) == 0)
            return failure("{} is none of the scenario's {}", quotedExcerpt(role), fmt::join(roles, ", "));
        if (!column.empty() && !output.isEmpty() && output.find(column) == nullptr)
            return failure("the output has no column {}; it has {}", quotedExcerpt(column), columns);
    }
    const auto has = [&](const std::string& role) { return mapping.contains(role) && !mapping.at(role).empty(); };
    const auto key = std::ranges::find_if_not(scenario.groupBy, has);
    const bool hasValue = has("count") || std::ranges::any_of(scenario.policy.aggregates, has, &Aggregate::name);
    if (output.isEmpty() || ((has("start") || has("end")) && key == scenario.groupBy.end() && hasValue))
        return {};
    return failure("say which column of the output holds {}; it has {}",
                   !has("start") && !has("end") ? "the window's start or end"
                   : hasValue                   ? "the key " + *key
                                                : "the count or an aggregate",
                   columns);
}

} // namespace tidemark
