#include "exchange/export/export.h"

#include "exchange/export/writers.h"
#include "formats/scenario/scenario_parser.h"

namespace tidemark {
namespace exporting {

std::vector<FieldUse> fieldUses(const Scenario& scenario) {
    std::vector<FieldUse> uses;
    for (const std::string& field : scenario.groupBy)
        uses.push_back({"group_by", field});
    for (const std::string& field : scenario.filter ? scenario.filter->variables() : std::vector<std::string>())
        uses.push_back({"filter", field});
    for (const Aggregate& aggregate : scenario.policy.aggregates) {
        if (!aggregate.field.empty())
            uses.push_back({"aggregates", aggregate.field});
    }
    return uses;
}

bool isBrokerField(std::string_view field) {
    return field == "$topic" || field == "$key" || field == "$partition";
}

namespace {

std::string writeTarget(const Scenario& scenario, const ExportOptions& options, Notes& notes) {
    switch (options.target) {
    case ExportTarget::Flink:
        return writeFlinkJob(scenario, options.parallelism, notes);
    case ExportTarget::FlinkSql:
        return writeFlinkSql(scenario, options.parallelism, notes);
    case ExportTarget::ArkFlow:
        return writeArkFlow(scenario, options.parallelism, notes);
    case ExportTarget::StreamSql:
        break;
    }
    if (options.parallelism > 1)
        notes.add("parallelism", "does not carry over: a statement has none");
    return writeStreamSql(scenario, notes);
}

} // namespace
} // namespace exporting

Expected<ExportedPolicy> exportPolicy(const Json& scenario, const std::filesystem::path& folder,
                                      const ExportOptions& options) {
    const auto parsed = parseScenario(scenario, folder);
    if (!parsed)
        return failure("{}", describe(parsed.error().front()));
    exporting::Notes notes(scenario);
    std::string text = exporting::writeTarget(parsed->scenario, options, notes);
    return ExportedPolicy{std::move(text), notes.finish()};
}

} // namespace tidemark
