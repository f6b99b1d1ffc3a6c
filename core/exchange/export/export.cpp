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

const char* sqlCallOf(AggregateKind kind) {
    switch (kind) {
    case AggregateKind::Count:
        return "COUNT({})";
    case AggregateKind::Sum:
        return "SUM({})";
    case AggregateKind::Avg:
        return "AVG({})";
    case AggregateKind::Min:
        return "MIN({})";
    case AggregateKind::Max:
        return "MAX({})";
    case AggregateKind::Stddev:
        return "STDDEV_SAMP({})";
    case AggregateKind::Percentile:
        return "PERCENTILE({}, {})";
    case AggregateKind::First:
        return "FIRST_VALUE({})";
    case AggregateKind::Last:
        return "LAST_VALUE({})";
    case AggregateKind::CountDistinct:
        return "COUNT(DISTINCT {})";
    }
    return "";
}

bool isBrokerField(std::string_view field) {
    return field == "$topic" || field == "$key" || field == "$partition";
}

namespace {

std::string writeTarget(const Scenario& scenario, const ExportOptions& options, Notes& notes) {
    if (options.isSnippet)
        return writeSnippet(scenario, options.target);
    for (const FieldUse& use : fieldUses(scenario)) {
        if (use.field.starts_with('$') && use.field != "$input" && !isBrokerField(use.field))
            notes.add(use.key, fmt::format("reads {}, which the export does not have", use.field));
    }
    switch (options.target) {
    case ExportTarget::Spark:
        return writeSpark(scenario, options.parallelism, notes);
    case ExportTarget::KafkaStreams:
        return writeKafkaStreams(scenario, options.parallelism, notes);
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
    if (options.isSnippet && !std::ranges::find(kExportTargets, options.target, &ExportTargetInfo::target)->hasSnippet)
        return failure("there are snippets only for flink, flink-sql, spark and kafka-streams");
    exporting::Notes notes(scenario);
    std::string text = exporting::writeTarget(parsed->scenario, options, notes);
    return ExportedPolicy{std::move(text), options.isSnippet ? std::vector<std::string>() : notes.finish()};
}

} // namespace tidemark
