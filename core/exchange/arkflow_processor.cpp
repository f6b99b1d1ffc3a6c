#include "exchange/arkflow_processor.h"

#include "exchange/export/arkflow_query.h"
#include "exchange/export/quoting.h"
#include "formats/scenario/scenario_parser.h"
#include "model/text.h"
#include "syntax/tree.h"

namespace tidemark::importing {
namespace {

/// Export quotes every name, and most read better without.
std::string withoutNeedlessQuotes(std::string_view name) {
    const Expected<Condition> alone = Condition::parse(name, Condition::Subject::Fields);
    const bool isPlain = alone && alone->variables() == std::vector{std::string(name)};
    return isPlain ? std::string(name) : inQuotes(name, '"');
}

Json settingsOfQuery(std::string_view query) {
    using syntax::Kind;
    const syntax::Node script = syntax::parse(query, syntax::Dialect::Sqlite);
    const syntax::Node& select = script[0][0];
    Json settings = Json::object();
    if (select.kind != Kind::Select)
        return settings;
    for (const syntax::Node& item : select.find(Kind::Items)->parts) {
        if (item.kind != Kind::Alias)
            settings["group_by"].push_back(item.text);
        else if (item[1].text != "count")
            settings["aggregates"].push_back(item[1].text);
    }
    if (const syntax::Node* where = select.find(Kind::Where)) {
        const std::string_view text = (*where)[0].span.of(query);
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
        settings = settingsOfQuery(query);
    } catch (const ScriptError&) {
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
