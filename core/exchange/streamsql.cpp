#include "exchange/streamsql.h"

#include "exchange/foreign_duration.h"
#include "exchange/sample_input.h"
#include "exchange/streamsql_select.h"
#include "model/text.h"
#include "values/field_value.h"

#include <set>

namespace tidemark::importing {
namespace {

constexpr std::string_view kWindowCalls = "tumblingwindow slidingwindow countingwindow sessionwindow";

struct WindowCall {
    std::string_view type;
    std::vector<std::string> keys;
    std::string_view example;
};

const WindowCall& windowCall(const SqlToken& name) {
    static const std::vector<WindowCall> kCalls{{"tumbling", {"size"}, "TumblingWindow('5s')"},
                                                {"sliding", {"size", "slide"}, "SlidingWindow('30s', '10s')"},
                                                {"counting", {"count"}, "CountingWindow(100)"},
                                                {"session", {"gap"}, "SessionWindow('5m')"}};
    return *std::ranges::find_if(kCalls,
                                 [&](const WindowCall& call) { return lowerCase(name.value).starts_with(call.type); });
}

struct Clause {
    int line = 0;
    /// After its keywords.
    SqlTokens body;
};

/// How many tokens at the start are the keywords of a clause.
std::size_t keywordsAt(SqlTokens tokens) {
    if (tokens.size() > 1 && tokens[0].is("group order") && tokens[1].is("by"))
        return 2;
    return tokens[0].is("select from where having limit with") ? 1 : 0;
}

/// By first keyword. StreamSQL also takes a window without GROUP BY, which then stands for it.
std::map<std::string, Clause> splitClauses(SqlTokens tokens) {
    std::map<std::string, Clause> clauses;
    Clause* open = nullptr;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const SqlToken& token = tokens[i];
        const std::size_t keywords = keywordsAt(tokens.subspan(i));
        const bool isGlobal = token.is("global") && i + 1 < tokens.size() && tokens[i + 1].is("window");
        const bool isBareWindow =
            (token.is(kWindowCalls) || isGlobal) && clauses.contains("from") && !clauses.contains("group");
        if (token.depth == 0 && (keywords > 0 || isBareWindow)) {
            const auto [place, isNew] = clauses.try_emplace(isBareWindow ? "group" : lowerCase(token.value));
            if (!isNew)
                refuse(token.line, "{} appears twice: end the first statement with a semicolon", token.value);
            open = &(place->second = {token.line, tokens.subspan(i + keywords, isBareWindow ? 1 : 0)});
            i += open->body.size() + keywords - 1;
        } else if (open != nullptr) {
            open->body = {open->body.data(), open->body.size() + 1};
        }
    }
    for (const auto& [keyword, clause] : clauses) {
        if (clause.body.empty())
            refuse(clause.line, "nothing follows \"{}\"", keyword);
    }
    return clauses;
}

class StatementReader {
public:
    StatementReader(std::vector<SqlToken> tokens, Draft& draft)
        : m_tokens(std::move(tokens)), m_clauses(splitClauses(m_tokens)), m_draft(draft) {}

    void read() {
        readFrom();
        m_draft.set("time", "processing", {});
        readGroupBy();
        if (m_clauses.contains("with"))
            readOptions(m_clauses["with"]);
        readSelectList(m_clauses["select"].body, m_keys, m_draft);
        // What is wrong so far must not be blamed on the conditions.
        m_draft.scenario();
        if (m_clauses.contains("where")) {
            setCondition("filter", m_clauses["where"], "WHERE");
            if (!m_stream.timeField.empty())
                m_draft.warn(m_clauses["where"].line, "in StreamSQL, a record that WHERE removes moves no watermark: "
                                                      "set watermark.skip_filtered for the same here");
        }
        if (!m_trigger.body.empty())
            setCondition("trigger", m_trigger, "TRIGGER WHEN");
        for (const auto& [keyword, name] : {std::pair("having", "HAVING"), {"order", "ORDER BY"}, {"limit", "LIMIT"}}) {
            if (const auto clause = m_clauses.find(keyword); clause != m_clauses.end())
                m_draft.warn(clause->second.line, "{} {} does not carry over", name, spell(clause->second.body));
        }
        if (m_unitLine > 0 && m_stream.timeField.empty())
            m_draft.warn(m_unitLine, "TIMEUNIT has no effect without TIMESTAMP");
        addSampleInput(m_stream, m_draft);
    }

private:
    void readFrom() {
        SqlTokens from = m_clauses["from"].body;
        if (from.empty() || !from[0].isName())
            refuse(from.empty() ? m_tokens.back().line : from[0].line, "expected FROM and the name of the stream");
        m_stream.name = from[0].value;
        from = from.subspan(from.size() > 2 && from[1].is("as") ? 2 : 1);
        constexpr std::string_view kJoinWords = "join inner left right full cross match_recognize ,";
        if (!from.empty() && from[0].isName() && !from[0].is(kJoinWords)) {
            const std::string prefix = from[0].value + ".";
            for (SqlToken& token : m_tokens) {
                if (token.isName() && token.value.starts_with(prefix))
                    token.value.erase(0, prefix.size());
            }
            from = from.subspan(1);
        }
        if (from.empty())
            return;
        if (!from[0].is(kJoinWords))
            refuse(from[0].line, "expected WHERE or GROUP BY before {}", quotedExcerpt(spell(from)));
        m_draft.warn(from[0].line, "{} does not carry over", spell(from));
    }

    void readGroupBy() {
        const Clause& clause = m_clauses["group"];
        std::vector<SqlTokens> windows;
        for (const SqlTokens item : splitAtCommas(clause.body)) {
            const bool isGlobal = item.size() > 1 && item[0].is("global") && item[1].is("window");
            if (item[0].is(kWindowCalls) || isGlobal)
                windows.push_back(item);
            else if (item.size() > 1 && item[0].isName() && item[1].isName() && !item[0].is("case"))
                refuse(item[1].line, "expected a comma before {}", quotedExcerpt(item[1].source));
            else if (item.size() > 1 || !item[0].isName())
                m_draft.warn(item[0].line, "GROUP BY {} does not carry over: a key must be a field", spell(item));
            else if (std::ranges::find(m_keys, item[0].value) == m_keys.end())
                m_keys.push_back(item[0].value);
        }
        if (windows.empty())
            refuse(clause.line > 0 ? clause.line : m_tokens.back().line,
                   "the statement has no window: GROUP BY needs TumblingWindow('5s'), SlidingWindow('30s', '10s'), "
                   "CountingWindow(100) or SessionWindow('5m')");
        if (windows.size() > 1)
            refuse(windows[1][0].line, "the statement has a second window: keep one");
        if (!m_keys.empty())
            m_draft.set("group_by", m_keys, {clause.line, "GROUP BY"});
        const SqlTokens rest = windows[0][0].is("global") ? readGlobalWindow(windows[0]) : readWindow(windows[0]);
        if (!rest.empty())
            m_draft.warn(rest[0].line, "{} does not carry over", spell(rest));
    }

    /// Returns what follows the window, as the next does.
    SqlTokens readWindow(SqlTokens item) {
        const WindowCall& call = windowCall(item[0]);
        const Origin origin{item[0].line, item[0].value};
        const SqlTokens inside = item.size() > 1 && item[1].is("(") ? insideBrackets(item.subspan(1)) : SqlTokens();
        const std::vector<SqlTokens> arguments = splitAtCommas(inside);
        if (arguments.size() != call.keys.size() || inside.size() != 2 * arguments.size() - 1)
            refuse(origin.line, "write {} like {}", origin.name, call.example);
        m_draft.set("window.type", call.type, origin);
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            const std::string& value = arguments[i][0].value;
            const Json number = parseJson(value).value_or(Json());
            if (call.type == "counting")
                m_draft.set("window.count", number.is_number() ? number : Json(value), origin);
            else // a bare number is seconds
                setDuration(m_draft, "window." + call.keys[i],
                            arguments[i][0].kind == SqlToken::Kind::Number ? value + "s" : value, origin);
        }
        if (call.type == "sliding" || call.type == "session")
            m_draft.warn(origin.line, "{} {}", origin.name,
                         call.type == "sliding" ? kStreamSqlSliding : kStreamSqlSessions);
        return item.subspan(inside.size() + 3);
    }

    SqlTokens readGlobalWindow(SqlTokens item) {
        m_draft.set("window.type", "global", {item[0].line, "GLOBAL WINDOW"});
        if (item.size() < 5 || !item[2].is("trigger") || !item[3].is("when"))
            return item.subspan(2);
        m_trigger = {item[2].line, item.subspan(4)};
        return {};
    }

    void setCondition(const std::string& key, const Clause& clause, std::string_view keyword) {
        const std::string text = toConditionText(clause.body);
        m_draft.setIfValid(key, key == "trigger" ? Json{{"when", text}} : Json(text),
                           {clause.line, fmt::format("{} {}", keyword, text)});
    }

    void readOptions(const Clause& clause) {
        constexpr std::string_view kAdvice = "write the options like WITH (TIMESTAMP='ts', TIMEUNIT='ms')";
        if (!clause.body[0].is("(") || insideBrackets(clause.body).size() + 2 != clause.body.size())
            refuse(clause.line, "{}", kAdvice);
        std::set<std::string> seen;
        for (const SqlTokens option : splitAtCommas(insideBrackets(clause.body))) {
            if (option.size() != 3 || option[0].kind != SqlToken::Kind::Word || !option[1].is("="))
                refuse(option[0].line, "{}", kAdvice);
            if (!seen.insert(lowerCase(option[0].value)).second)
                refuse(option[0].line, "{} appears twice: keep one", option[0].value);
            readOption(option[0], option[2].value);
        }
    }

    void readOption(const SqlToken& name, const std::string& value) {
        const Origin origin{name.line, name.value};
        if (name.is("timestamp")) {
            if (trimmed(value).empty())
                refuse(name.line, "{} must name a field", name.value);
            m_stream.timeField = value;
            m_draft.set("time", "event", origin);
        } else if (name.is("timeunit")) {
            m_unitLine = name.line;
            const std::string unit = lowerCase(value) == "ss" ? "s" : lowerCase(value);
            if (unit == "us")
                m_draft.warn(name.line, "StreamSQL itself has no unit us, and takes such times for milliseconds");
            if (unit == "s" || unit == "ms" || unit == "us" || unit == "ns")
                m_stream.timeUnit = unit;
            else
                m_draft.warn(name.line, "{} {} does not carry over: times are in ss, ms, us or ns", name.value,
                             quotedExcerpt(value));
        } else if (name.is("maxoutoforderness")) {
            setDuration(m_draft, "watermark.max_out_of_orderness", value, origin);
        } else if (name.is("allowedlateness")) {
            setDuration(m_draft, "allowed_lateness", value, origin);
        } else if (name.is("idletimeout")) {
            setDuration(m_draft, "watermark.idle_timeout", value, origin);
        } else {
            m_draft.warn(name.line, "the option {} does not carry over", name.value);
        }
    }

    std::vector<SqlToken> m_tokens;
    std::map<std::string, Clause> m_clauses;
    Draft& m_draft;
    SampleStream m_stream;
    std::vector<std::string> m_keys;
    Clause m_trigger;
    int m_unitLine = 0;
};

} // namespace

void readStreamSql(std::string_view text, Draft& draft) {
    std::vector<SqlToken> tokens = tokenizeSql(text, DoubleQuotes::Text);
    const auto isEnd = [](const SqlToken& token) { return token.depth == 0 && token.is(";"); };
    const auto end = std::ranges::find_if(tokens, isEnd);
    if (const auto further = std::find_if_not(end, tokens.end(), isEnd); further != tokens.end())
        draft.warn(further->line, "the statements after the first do not carry over");
    tokens.erase(end, tokens.end());
    StatementReader(std::move(tokens), draft).read();
}

} // namespace tidemark::importing
