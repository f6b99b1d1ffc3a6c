#include "exchange/streamsql_select.h"

#include "model/text.h"

namespace tidemark::importing {
namespace {

using NodeKind = syntax::Kind;

/// Of the calls that have just a field in their brackets. Empty if it has no counterpart.
std::string aggregateFunction(const std::string& function) {
    if (function == "first_value" || function == "last_value")
        return function.substr(0, function.find('_'));
    constexpr std::array<std::string_view, 7> kSame{"count", "sum", "avg", "min", "max", "median", "stddev"};
    return function == "stddevs" ? "stddev" : std::ranges::count(kSame, function) > 0 ? function : "";
}

class SelectReader {
public:
    SelectReader(const StreamSqlStatement& statement, const std::vector<std::string>& keys, Draft& draft)
        : m_statement(statement), m_keys(keys), m_draft(draft) {}

    void read() {
        const syntax::Node& items = *m_statement.select().find(NodeKind::Items);
        if (const syntax::Node* distinct = m_statement.select().find(NodeKind::Distinct))
            m_draft.warn(m_statement.lineOf(*distinct), "DISTINCT does not carry over");
        for (const syntax::Node& item : items.parts) {
            const syntax::Node& expression = item.kind == NodeKind::Alias ? item[0] : item;
            const std::string name = resultName(expression);
            const int line = m_statement.lineOf(item);
            collectAggregates(expression);
            if (name.empty())
                m_draft.warn(line, "SELECT {} does not carry over: results show only keys and aggregates of fields",
                             m_statement.spell(item.span));
            else if (item.kind == NodeKind::Alias && item[1].text != name)
                m_draft.warn(line, "the alias {} does not carry over: results call it {}", item[1].text, name);
        }
        if (!m_aggregates.empty())
            m_draft.set("aggregates", m_aggregates, {m_statement.lineOf(items), "SELECT"});
    }

private:
    /// As a scenario writes it. Empty if the node is not an aggregate that has a counterpart.
    std::string aggregateName(const syntax::Node& call) const {
        if (call.kind != NodeKind::Call || call.parts.empty())
            return "";
        const auto of = [&](std::string_view name, const syntax::Node& field) {
            const std::string text = fmt::format("{}({})", name, m_statement.field(field.text));
            return field.kind == NodeKind::Name && parseAggregate(text) ? text : "";
        };
        const std::string function = lowerCase(call.text);
        if (function == "count" && call.parts.size() == 2 && call[0].kind == NodeKind::Distinct)
            return of("count_distinct", call[1]);
        if (function == "percentile" && call.parts.size() == 2)
            return of(fmt::format("p{:.10g}", parseNumber(call[1].text).value_or(-1) * 100), call[0]);
        if (call.parts.size() != 1)
            return "";
        if (function == "count" && (call[0].kind == NodeKind::Star || call[0].kind == NodeKind::Number))
            return "count";
        return of(aggregateFunction(function), call[0]);
    }

    /// What results call the expression. Empty if they do not show it.
    std::string resultName(const syntax::Node& expression) const {
        if (expression.kind == NodeKind::Name && std::ranges::count(m_keys, m_statement.field(expression.text)) > 0)
            return m_statement.field(expression.text);
        const std::string function = expression.kind == NodeKind::Call ? lowerCase(expression.text) : "";
        if (expression.parts.empty() && (function == "window_start" || function == "window_end"))
            return function == "window_start" ? "start" : "end";
        return aggregateName(expression);
    }

    void collectAggregates(const syntax::Node& expression) {
        const std::string name = aggregateName(expression);
        // Every result has its count.
        if (!name.empty() && name != "count" && std::ranges::count(m_aggregates, name) == 0)
            m_aggregates.push_back(name);
        if (!name.empty() && lowerCase(expression.text) == "stddev")
            m_draft.warn(m_statement.lineOf(expression),
                         "{} is here the sample standard deviation, which is StreamSQL's STDDEVS", name);
        // A call with OVER is not of the window, but its arguments may be.
        for (const syntax::Node& part : (expression.kind == NodeKind::Over ? expression[0] : expression).parts)
            collectAggregates(part);
    }

    const StreamSqlStatement& m_statement;
    const std::vector<std::string>& m_keys;
    Draft& m_draft;
    std::vector<std::string> m_aggregates;
};

} // namespace

void readSelectList(const StreamSqlStatement& statement, const std::vector<std::string>& keys, Draft& draft) {
    SelectReader(statement, keys, draft).read();
}

} // namespace tidemark::importing
