#include "exchange/streamsql.h"

#include "exchange/foreign_duration.h"
#include "exchange/sample_input.h"
#include "exchange/streamsql_select.h"
#include "model/text.h"
#include "values/field_value.h"

#include <set>

namespace tidemark::importing {
namespace {

using NodeKind = syntax::Kind;

struct WindowCall {
    std::string_view type;
    std::vector<std::string> keys;
    std::string_view example;
};

const WindowCall& windowCall(const syntax::Node& window) {
    static const std::vector<WindowCall> kCalls{{"tumbling", {"size"}, "TumblingWindow('5s')"},
                                                {"sliding", {"size", "slide"}, "SlidingWindow('30s', '10s')"},
                                                {"counting", {"count"}, "CountingWindow(100)"},
                                                {"session", {"gap"}, "SessionWindow('5m')"}};
    return *std::ranges::find_if(kCalls,
                                 [&](const WindowCall& call) { return lowerCase(window.text).starts_with(call.type); });
}

bool isSingleValue(const syntax::Node& node) {
    return node.kind == NodeKind::Text || node.kind == NodeKind::Number || node.kind == NodeKind::Name ||
           node.kind == NodeKind::Word;
}

class StatementReader {
public:
    StatementReader(std::string_view text, Draft& draft) : m_statement(text, draft), m_draft(draft) {}

    void read() {
        readFrom();
        m_draft.set("time", "processing", {});
        readGroupBy();
        if (const syntax::Node* options = clause(NodeKind::Options))
            readOptions(*options);
        readSelectList(m_statement, m_keys, m_draft);
        // What is wrong so far must not be blamed on the conditions.
        m_draft.scenario();
        if (const syntax::Node* where = clause(NodeKind::Where)) {
            setCondition("filter", *where, "WHERE");
            if (!m_stream.timeField.empty())
                m_draft.warn(lineOf(*where), "in StreamSQL, a record that WHERE removes moves no watermark: "
                                             "set watermark.skip_filtered for the same here");
        }
        if (m_triggered != nullptr)
            setCondition("trigger", *m_triggered, "TRIGGER WHEN");
        for (const NodeKind kind : {NodeKind::Other, NodeKind::Having, NodeKind::OrderBy, NodeKind::Limit}) {
            if (const syntax::Node* unused = clause(kind))
                leaveOut(unused->span);
        }
        if (m_unitLine > 0 && m_stream.timeField.empty())
            m_draft.warn(m_unitLine, "TIMEUNIT has no effect without TIMESTAMP");
        addSampleInput(m_stream, m_draft);
    }

private:
    const syntax::Node* clause(NodeKind kind) const { return m_statement.select().find(kind); }
    int lineOf(const syntax::Node& node) const { return m_statement.lineOf(node); }
    /// The line of a clause, or the last one if it is missing.
    int lineOrLast(const syntax::Node* node) const {
        return node != nullptr ? lineOf(*node) : m_statement.lineAt(m_statement.select().span.end);
    }

    void leaveOut(Span span) {
        m_draft.warn(m_statement.lineAt(m_statement.tokensIn(span).front().span.begin), "{} does not carry over",
                     m_statement.spell(span));
    }

    void readFrom() {
        const syntax::Node* from = clause(NodeKind::From);
        const syntax::Node* table = from != nullptr ? &firstTableOf(*from) : nullptr;
        const syntax::Node* source = table != nullptr && table->kind == NodeKind::Alias ? &(*table)[0] : table;
        if (source == nullptr || source->kind != NodeKind::Table)
            refuse(lineOrLast(from), "expected FROM and the name of the stream");
        m_stream.name = (*source)[0][0].text;
        if ((*from)[0].kind == NodeKind::Join)
            leaveOut({table->span.end, from->span.end});
    }

    void readGroupBy() {
        const syntax::Node* group = clause(NodeKind::GroupBy);
        if (group == nullptr || group->find(NodeKind::Frame) == nullptr)
            refuse(lineOrLast(group),
                   "the statement has no window: GROUP BY needs TumblingWindow('5s'), SlidingWindow('30s', '10s'), "
                   "CountingWindow(100) or SessionWindow('5m')");
        const syntax::Node& window = *group->find(NodeKind::Frame);
        for (const syntax::Node& item : group->parts) {
            if (&item != &window)
                readKey(item);
        }
        if (!m_keys.empty())
            m_draft.set("group_by", m_keys, {lineOf(*group), "GROUP BY"});
        if (window.text != "GLOBAL WINDOW") {
            readWindow(window);
            return;
        }
        m_draft.set("window.type", "global", {lineOf(window), window.text});
        m_triggered = window.parts.empty() ? nullptr : &window;
    }

    void readKey(const syntax::Node& item) {
        const std::string field = m_statement.field(item.text);
        if (item.kind == NodeKind::Frame)
            refuse(lineOf(item), "the statement has a second window: keep one");
        const std::span<const syntax::Token> words = m_statement.tokensIn(item.span);
        if (item.kind == NodeKind::Other && words.size() > 1 && words[0].isName() && words[1].isName())
            refuse(m_statement.lineAt(words[1].span.begin), "expected a comma before {}", quotedExcerpt(words[1].text));
        if (item.kind != NodeKind::Name)
            m_draft.warn(lineOf(item), "GROUP BY {} does not carry over: a key must be a field",
                         m_statement.spell(item.span));
        else if (std::ranges::count(m_keys, field) == 0)
            m_keys.push_back(field);
    }

    void readWindow(const syntax::Node& window) {
        const WindowCall& call = windowCall(window);
        const Origin origin{lineOf(window), m_statement.spell(window.span).substr(0, window.text.size())};
        const syntax::Node* over = window.find(NodeKind::Other);
        const auto arguments = std::span(window.parts).first(window.parts.size() - (over != nullptr ? 1 : 0));
        if (arguments.size() != call.keys.size() || !std::ranges::all_of(arguments, isSingleValue))
            refuse(origin.line, "write {} like {}", origin.name, call.example);
        m_draft.set("window.type", call.type, origin);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const std::string& value = arguments[i].text;
            const Json number = parseJson(value).value_or(Json());
            if (call.type == "counting")
                m_draft.set("window.count", number.is_number() ? number : Json(value), origin);
            else // a bare number is seconds
                setDuration(m_draft, "window." + call.keys[i],
                            arguments[i].kind == NodeKind::Number ? value + "s" : value, origin);
        }
        if (call.type == "sliding" || call.type == "session")
            m_draft.warn(origin.line, "{} {}", origin.name,
                         call.type == "sliding" ? kStreamSqlSliding : kStreamSqlSessions);
        if (over != nullptr)
            leaveOut(over->span);
    }

    /// The condition is the only part of `holder`.
    void setCondition(const std::string& key, const syntax::Node& holder, std::string_view keyword) {
        const std::string text = m_statement.conditionText(holder[0]);
        m_draft.setIfValid(key, key == "trigger" ? Json{{"when", text}} : Json(text),
                           {lineOf(key == "trigger" ? holder[0] : holder), fmt::format("{} {}", keyword, text)});
    }

    void readOptions(const syntax::Node& options) {
        std::set<std::string> seen;
        for (const syntax::Node& option : options.parts) {
            if (!option.is(NodeKind::Operator, "=") || option[0].kind != NodeKind::Name || !isSingleValue(option[1]))
                refuse(lineOf(option), "write the options like WITH (TIMESTAMP='ts', TIMEUNIT='ms')");
            if (!seen.insert(lowerCase(option[0].text)).second)
                refuse(lineOf(option), "{} appears twice: keep one", option[0].text);
            readOption({lineOf(option), option[0].text},
                       option[1].kind == NodeKind::Name ? m_statement.field(option[1].text) : option[1].text);
        }
    }

    void readOption(const Origin& origin, const std::string& value) {
        const std::string name = lowerCase(origin.name);
        if (name == "timestamp") {
            if (trimmed(value).empty())
                refuse(origin.line, "{} must name a field", origin.name);
            m_stream.timeField = value;
            m_draft.set("time", "event", origin);
        } else if (name == "timeunit") {
            m_unitLine = origin.line;
            const std::string unit = lowerCase(value) == "ss" ? "s" : lowerCase(value);
            if (unit == "us")
                m_draft.warn(origin.line, "StreamSQL itself has no unit us, and takes such times for milliseconds");
            if (unit == "s" || unit == "ms" || unit == "us" || unit == "ns")
                m_stream.timeUnit = unit;
            else
                m_draft.warn(origin.line, "{} {} does not carry over: times are in ss, ms, us or ns", origin.name,
                             quotedExcerpt(value));
        } else if (name == "maxoutoforderness") {
            setDuration(m_draft, "watermark.max_out_of_orderness", value, origin);
        } else if (name == "allowedlateness") {
            setDuration(m_draft, "allowed_lateness", value, origin);
        } else if (name == "idletimeout") {
            setDuration(m_draft, "watermark.idle_timeout", value, origin);
        } else {
            m_draft.warn(origin.line, "the option {} does not carry over", origin.name);
        }
    }

    StreamSqlStatement m_statement;
    Draft& m_draft;
    SampleStream m_stream;
    std::vector<std::string> m_keys;
    /// A global window that has a trigger.
    const syntax::Node* m_triggered = nullptr;
    int m_unitLine = 0;
};

} // namespace

bool startsWithSelect(std::string_view text) {
    const std::vector<syntax::Token> tokens = syntax::tokenizeCode(text, syntax::Dialect::StreamSql);
    // With a colon, it is a key of YAML.
    return !tokens.empty() && tokens[0].is("SELECT") && !text.substr(tokens[0].span.end).starts_with(':');
}

void readStreamSql(std::string_view text, Draft& draft) {
    StatementReader(text, draft).read();
}

} // namespace tidemark::importing
