#include "exchange/streamsql_select.h"

#include "model/text.h"

namespace tidemark::importing {
namespace {

struct AggregateCall {
    /// As a scenario writes it.
    std::string name;
    std::size_t length = 0;
};

/// Empty if it has no counterpart.
std::string aggregateName(const SqlToken& function, SqlTokens arguments) {
    const auto of = [&](std::string_view name, const SqlToken& field) {
        const std::string text = fmt::format("{}({})", name, field.value);
        return field.isName() && parseAggregate(text) ? text : "";
    };
    if (function.is("count") && arguments.size() == 2 && arguments[0].is("distinct"))
        return of("count_distinct", arguments[1]);
    if (function.is("percentile") && arguments.size() == 3 && arguments[1].is(","))
        return of(fmt::format("p{:.10g}", parseNumber(arguments[2].value).value_or(-1) * 100), arguments[0]);
    if (arguments.size() != 1)
        return "";
    if (function.is("count") && (arguments[0].is("*") || arguments[0].kind == SqlToken::Kind::Number))
        return "count";
    if (function.is("first_value last_value"))
        return of(function.is("first_value") ? "first" : "last", arguments[0]);
    if (function.is("stddevs"))
        return of("stddev", arguments[0]);
    return function.is("count sum avg min max median stddev") ? of(lowerCase(function.value), arguments[0]) : "";
}

/// The aggregate at the start of `tokens`, if there is one.
std::optional<AggregateCall> aggregateAt(SqlTokens tokens) {
    if (tokens.size() < 3 || !tokens[1].is("("))
        return std::nullopt;
    const SqlTokens arguments = insideBrackets(tokens.subspan(1));
    const AggregateCall call{aggregateName(tokens[0], arguments), arguments.size() + 3};
    const bool isAnalytic = call.length < tokens.size() && tokens[call.length].is("over");
    return call.name.empty() || isAnalytic ? std::nullopt : std::optional(call);
}

/// What results call the expression. Empty if they do not show it.
std::string resultName(SqlTokens expression, const std::vector<std::string>& keys) {
    const SqlToken& first = expression[0];
    if (expression.size() == 1 && first.isName() && std::ranges::find(keys, first.value) != keys.end())
        return first.value;
    if (expression.size() == 3 && first.is("window_start window_end") && expression[1].is("("))
        return first.is("window_start") ? "start" : "end";
    const std::optional<AggregateCall> call = aggregateAt(expression);
    return call && call->length == expression.size() ? call->name : "";
}

/// Takes `AS name`, or a name alone, off the end of the item.
std::string takeAlias(SqlTokens& item) {
    if (item.size() < 2 || (!item.back().isName() && item.back().kind != SqlToken::Kind::Text))
        return "";
    const SqlToken& before = item[item.size() - 2];
    const bool hasAs = item.size() > 2 && before.is("as");
    const bool isBare = (before.is(")") || (item.size() == 2 && before.isName())) && !item.back().is("end");
    std::string alias = hasAs || isBare ? item.back().value : "";
    item = item.first(item.size() - (hasAs ? 2 : static_cast<std::size_t>(isBare)));
    return alias;
}

void collectAggregates(SqlTokens expression, std::vector<std::string>& names, Draft& draft) {
    for (std::size_t i = 0; i < expression.size(); ++i) {
        const std::optional<AggregateCall> call = aggregateAt(expression.subspan(i));
        if (!call)
            continue;
        // Every result has its count.
        if (call->name != "count" && std::ranges::find(names, call->name) == names.end())
            names.push_back(call->name);
        if (expression[i].is("stddev"))
            draft.warn(expression[i].line, "{} is here the sample standard deviation, which is StreamSQL's STDDEVS",
                       call->name);
    }
}

} // namespace

void readSelectList(SqlTokens list, const std::vector<std::string>& keys, Draft& draft) {
    const int line = list[0].line;
    if (list[0].is("distinct")) {
        draft.warn(line, "DISTINCT does not carry over");
        list = list.subspan(1);
    }
    std::vector<std::string> aggregates;
    for (const SqlTokens item : splitAtCommas(list)) {
        SqlTokens expression = item;
        const std::string alias = takeAlias(expression);
        const std::string name = resultName(expression, keys);
        collectAggregates(expression, aggregates, draft);
        if (name.empty())
            draft.warn(item[0].line, "SELECT {} does not carry over: results show only keys and aggregates of fields",
                       spell(item));
        else if (!alias.empty() && alias != name)
            draft.warn(item[0].line, "the alias {} does not carry over: results call it {}", alias, name);
    }
    if (!aggregates.empty())
        draft.set("aggregates", aggregates, {line, "SELECT"});
}

} // namespace tidemark::importing
