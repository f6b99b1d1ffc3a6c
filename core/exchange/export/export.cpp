#include "exchange/export/export.h"

#include "exchange/export/snippet.h"
#include "exchange/export/writers.h"
#include "formats/scenario/scenario_parser.h"

#include <nlohmann/json.hpp>

#include <sstream>

namespace tidemark {
namespace exporting {
namespace {

/// Zero if neither the options nor the scenario name one.
int parallelismOf(const Scenario& scenario, const ExportOptions& options, const Notes& notes) {
    const bool isFlink = options.target == ExportTarget::Flink || options.target == ExportTarget::FlinkSql;
    return options.parallelism == 0 && isFlink && notes.isGiven("engine.parallelism")
               ? static_cast<int>(scenario.policy.engine.parallelism)
               : options.parallelism;
}

std::string writeSnippet(const Scenario& scenario, const InputSample& sample, const ExportOptions& options,
                         Notes& notes) {
    Snippet snippet(scenario, sample, parallelismOf(scenario, options, notes), notes);
    return options.target == ExportTarget::Flink      ? writeFlinkSnippet(snippet)
           : options.target == ExportTarget::FlinkSql ? writeFlinkSqlSnippet(snippet)
           : options.target == ExportTarget::Spark    ? writeSparkSnippet(snippet)
                                                      : writeKafkaStreamsSnippet(snippet);
}

std::string writeProgram(const Scenario& scenario, const ExportOptions& options, Notes& notes) {
    const bool hasDelay = options.target != ExportTarget::StreamSql && options.target != ExportTarget::ArkFlow;
    for (const FieldUse& use : fieldUses(scenario)) {
        const bool isKnown = use.field == "$input" || isBrokerField(use.field) ||
                             (hasDelay && use.field == kDelayField && use.key == "filter");
        if (use.field.starts_with('$') && !isKnown)
            notes.add(use.key, fmt::format("reads {}, which the export does not have", use.field));
    }
    const int parallelism = std::max(parallelismOf(scenario, options, notes), 1);
    switch (options.target) {
    case ExportTarget::Spark:
        return writeSpark(scenario, parallelism, notes);
    case ExportTarget::KafkaStreams:
        return writeKafkaStreams(scenario, parallelism, notes);
    case ExportTarget::Flink:
        return writeFlinkJob(scenario, parallelism, notes);
    case ExportTarget::FlinkSql:
        return writeFlinkSql(scenario, parallelism, notes);
    case ExportTarget::ArkFlow:
        return writeArkFlow(scenario, parallelism, notes);
    case ExportTarget::StreamSql:
        break;
    }
    if (parallelism > 1)
        notes.add("parallelism", "does not carry over: a statement has none");
    return writeStreamSql(scenario, notes);
}

/// The snippets that a user of the scenario's engine can copy, without their notes. Empty if it is not valid.
std::string codeOfSnippets(const Json& json, const std::filesystem::path& folder) {
    const auto parsed = parseScenario(json, folder);
    if (!parsed)
        return "";
    const EngineType engine = parsed->scenario.policy.engine.type;
    std::string code;
    for (const ExportTargetInfo& each : kExportTargets) {
        if (!each.hasSnippet || (engine != EngineType::Tidemark && each.name != traitsOf(engine).name))
            continue;
        Notes notes(json);
        std::istringstream lines(writeSnippet(parsed->scenario, {}, {each.target}, notes));
        for (std::string line; std::getline(lines, line);)
            code += isAmong(line.substr(0, line.find(' ')), "// -- #") ? "" : line + "\n";
    }
    return code;
}

} // namespace
} // namespace exporting

Expected<ExportedPolicy> exportPolicy(const Json& scenario, const std::filesystem::path& folder,
                                      const ExportOptions& options) {
    const auto parsed = parseScenario(scenario, folder);
    if (!parsed)
        return failure("{}", describe(parsed.error().front()));
    exporting::Notes notes(scenario);
    if (!options.isSnippet) {
        std::string text = exporting::writeProgram(parsed->scenario, options, notes);
        return ExportedPolicy{std::move(text), notes.finish()};
    }
    if (!std::ranges::find(kExportTargets, options.target, &ExportTargetInfo::target)->hasSnippet)
        return failure("there are snippets only for flink, flink-sql, spark and kafka-streams");
    // The job has its own source, so it does not matter whether it could read this one.
    exporting::Notes ofSource(scenario);
    const exporting::InputSample sample = exporting::sampleOf(parsed->scenario.inputs.front(), 0, ofSource);
    return ExportedPolicy{exporting::writeSnippet(parsed->scenario, sample, options, notes), {}};
}

bool changesSnippet(const Json& scenario, const std::filesystem::path& folder, const SettingEdits& edits) {
    Json edited = scenario;
    if (!setSettings(edited, edits))
        return false;
    const std::string code = exporting::codeOfSnippets(edited, folder);
    return !code.empty() && code != exporting::codeOfSnippets(scenario, folder);
}

} // namespace tidemark
