#include "exchange/export/arkflow_query.h"

#include "exchange/export/quoting.h"
#include "exchange/export/writers.h"
#include "model/text.h"

namespace tidemark::exporting {
namespace {

/// Without quotes, DataFusion would read it in lower case.
std::string dataFusionName(std::string_view name) {
    return inQuotes(name, '"');
}

std::string dataFusionCall(const Aggregate& aggregate) {
    if (aggregate.kind == AggregateKind::Percentile)
        return aggregate.quantile == 0.5 ? "median({})" : "approx_percentile_cont({}, {})";
    return replaced(replaced(lowerCase(sqlCallOf(aggregate.kind)), "_samp", ""), "distinct", "DISTINCT");
}

std::string dataFusionAggregate(const Aggregate& aggregate) {
    return fmt::format(fmt::runtime(dataFusionCall(aggregate)),
                       aggregate.field.empty() ? "*" : dataFusionName(aggregate.field),
                       fmt::format("{:#.6g}", aggregate.quantile));
}

} // namespace

std::string arkFlowQuery(const Scenario& scenario) {
    std::vector<std::string> keys;
    std::ranges::transform(scenario.groupBy, std::back_inserter(keys), dataFusionName);
    std::vector<std::string> selected = keys;
    selected.emplace_back(R"(count(*) AS "count")");
    for (const Aggregate& aggregate : scenario.policy.aggregates) {
        if (aggregate.name != "count")
            selected.push_back(dataFusionAggregate(aggregate) + " AS " + dataFusionName(aggregate.name));
    }
    std::string query = fmt::format("SELECT {} FROM flow", joined(selected, ", "));
    if (scenario.filter)
        query += " WHERE " +
                 respell(*scenario.filter, dataFusionName, [](std::string_view text) { return inQuotes(text, '\''); });
    return keys.empty() ? query : query + " GROUP BY " + joined(keys, ", ");
}

} // namespace tidemark::exporting
