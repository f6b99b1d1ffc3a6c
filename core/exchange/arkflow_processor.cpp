#include "exchange/arkflow_processor.h"

#include "exchange/export/arkflow_query.h"
#include "exchange/export/quoting.h"
#include "exchange/sql_tokens.h"
#include "formats/scenario/scenario_parser.h"

namespace tidemark::importing {
namespace {

/// Export quotes every name, and most read better without.
std::string withoutNeedlessQuotes(std::string_view name) {
    const Expected<Condition> alone = Condition::parse(name, Condition::Subject::Fields);
    const bool isPlain = alone && alone->variables() == std::vector{std::string(name)};
    return isPlain ? std::string(name) : inQuotes(name, '"');
}

Json settingsOfQuery(SqlTokens tokens) {
    const auto find = [&](std::string_view keyword) {
        return std::ranges::find_if(tokens,
                                    [&](const SqlToken& token) { return token.depth == 0 && token.is(keyword); });
    };
    Json settings = Json::object();
    for (const SqlTokens item : splitAtCommas({tokens.begin() + 1, find("from")})) {
        if (item.size() == 1 || item.back().value != "count")
            settings[item.size() == 1 ? "group_by" : "aggregates"].push_back(item.back().value);
    }
    if (const auto where = find("where"); where < find("group")) {
        const std::string text = spell({where + 1, find("group")});
        if (const Expected<Condition> filter = Condition::parse(text, Condition::Subject::Fields))
            settings["filter"] = exporting::respell(*filter, withoutNeedlessQuotes,
                                                    [](std::string_view value) { return inQuotes(value, '\''); });
    }
    return settings;
}

} // namespace

bool readExportedQuery(const std::string& query, int line, Draft& draft) {
    Json settings;
    try {
        if (!query.starts_with("SELECT "))
            return false;
        settings = settingsOfQuery(tokenizeSql(query, DoubleQuotes::Name));
    } catch (const Refusal&) {
        return false;
    }
    Json trial = {{"inputs", {{{"type", "generator"}}}}, {"window", {{"type", "global"}}}};
    trial.update(settings);
    const auto parsed = parseScenario(trial, {});
    if (!parsed || exporting::arkFlowQuery(parsed->scenario) != query)
        return false;
    for (const auto& [key, value] : settings.items())
        draft.set(key, value, {line, "the processor sql"});
    if (!draft.scenario().policy.window.isAligned() && (settings.contains("group_by") || settings.contains("filter")))
        draft.warn(line,
                   "the keys and filter of the processor sql apply before the window here, and after it in ArkFlow");
    return true;
}

} // namespace tidemark::importing
