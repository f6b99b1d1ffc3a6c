#include "exchange/export/writers.h"

#include "exchange/export/quoting.h"
#include "syntax/tokens.h"

namespace tidemark::exporting {
namespace {

void addBareFields(const condition::Node& node, const condition::Tree& tree, std::set<std::string>& fields) {
    using enum condition::Operation;
    if (node.operation == Variable)
        fields.insert(tree.variables[node.variable]);
    if (node.operation != And && node.operation != Or && node.operation != Not)
        return;
    for (const condition::Node& operand : node.operands)
        addBareFields(operand, tree, fields);
}

} // namespace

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

std::optional<ExactNumber> constantOf(const condition::Node& node) {
    using enum condition::Operation;
    if (node.operation == Number)
        return node.number;
    if (node.operation != Subtract || node.operands[0].operation != Number || node.operands[1].operation != Number)
        return std::nullopt;
    return node.operands[0].number - node.operands[1].number;
}

std::set<std::string> truthFieldsOf(const Condition& filter) {
    std::set<std::string> fields;
    const condition::Tree tree = condition::parseTree(filter.text(), Condition::Subject::Fields).value();
    addBareFields(tree.root, tree, fields);
    const std::vector<syntax::Token> tokens = syntax::tokenize(filter.text(), syntax::Dialect::Condition);
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        if (tokens[i].is("TRUE FALSE") && tokens[i - 1].is("= == != <>"))
            fields.insert(tokens[i - 2].text);
    }
    return fields;
}

bool filterReads(const Scenario& scenario, std::string_view field) {
    return scenario.filter && std::ranges::count(scenario.filter->variables(), field) > 0;
}

bool needsArrival(const Scenario& scenario) {
    return filterReads(scenario, kDelayField) || scenario.policy.watermark.maxFutureSkew > kZeroDuration;
}

bool filterRunsFirst(const Scenario& scenario) {
    const EngineSettings& engine = scenario.policy.engine;
    if (traitsOf(engine.type).hasWatermarkOptions)
        return scenario.policy.watermark.skipsFiltered;
    return engine.filterReadsTime.empty() || !engine.filterReadsTime.front();
}

void noteFilterRunsFirst(const Scenario& scenario, Notes& notes) {
    notes.carry("watermark.skip_filtered");
    if (scenario.filter && !filterRunsFirst(scenario))
        notes.add("watermark.skip_filtered", "is as good as set: in Kafka Streams, no filtered record moves the time");
}

bool emitsUpdates(const Policy& policy) {
    return traitsOf(policy.engine.type).hasOutputModes && policy.engine.outputMode == OutputMode::Update;
}

} // namespace tidemark::exporting
