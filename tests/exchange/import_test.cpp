#include "exchange/import.h"

#include "formats/scenario/scenario_parser.h"
#include "runtime/printed_run.h"
#include "support/source_path.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <set>

namespace tidemark {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

const std::string kBuffer = "buffer: {type: tumbling_window, interval: 1s}\n";

std::string sample(const std::string& name) {
    return readConfiguration(sourcePath("tests/exchange/samples/" + name)).value();
}

ImportedScenario imported(std::string_view text, const std::string& folder = {}) {
    Expected<ImportedScenario> outcome = importConfiguration(text, folder);
    if (!outcome)
        throw std::invalid_argument(outcome.error().message);
    return *outcome;
}

std::string refusalOf(std::string_view text) {
    const Expected<ImportedScenario> outcome = importConfiguration(text, {});
    return outcome ? "it was imported" : outcome.error().message;
}

/// Runs the scenario as it is printed. No record may be lost or rejected.
std::vector<Json> firingsOf(const ImportedScenario& import) {
    const Scenario scenario = parseScenario(parseJson(toJsonText(import.json)).value(), {}).value().scenario;
    std::istringstream lines(printRun(scenario, readJournal(scenario)));
    std::vector<Json> firings;
    for (std::string line; std::getline(lines, line);) {
        const Json record = Json::parse(line);
        if (record["type"] == "fired")
            firings.push_back(record);
        else
            EXPECT_EQ(record["type"], "summary") << line;
    }
    return firings;
}

TEST(ArkFlow, APipelineYieldsJoinedRows) {
    const ImportedScenario import = imported(sample("orders.yaml"));
    const std::vector<Json> firings = firingsOf(import);
    ASSERT_EQ(firings.size(), 2);
    EXPECT_EQ(toJsonText(firings[1]["rows"]), R"([{"item":"café","amount":12.5},{"item":"café","amount":12.5}])");
    EXPECT_THAT(import.warnings, ElementsAre("line 2: logging does not carry over",
                                             "line 28: buffer.join.thread_num does not carry over",
                                             "line 31: the processor arrow_to_json does not carry over",
                                             "line 32: the output stdout does not carry over"));
}

TEST(ArkFlow, EachBufferBecomesItsWindow) {
    for (const auto& [text, window] :
         {std::pair("buffer: {type: tumbling_window, interval: 1min 30s}", R"({"type":"tumbling","size":"90s"})"),
          {"    buffer:\n      type: session_window\n      gap: 250ms", R"({"type":"session","gap":"250ms"})"},
          {"type: sliding_window\nwindow_size: 100\nslide_size: 10",
           R"({"type":"counting","count":100,"slide":10})"}}) {
        const ImportedScenario import = imported(text);
        EXPECT_EQ(toJsonText(import.json["window"]), window);
        EXPECT_EQ(import.json["time"], "processing");
        EXPECT_GT(firingsOf(import).size(), 3) << text;
    }
}

TEST(ArkFlow, ABareJoinGetsAnInputPerTableAndYieldsRows) {
    for (const char* options : {"codec: {type: json}", "value_field: __value__", "value_field: body",
                                "value_field: body, codec: {type: csv}"}) {
        for (const char* query :
             {"SELECT l.name, r.v FROM a l JOIN b AS r ON l.id = r.ref WHERE l.id > 40 AND r.kind = 'x'",
              "SELECT a.v, w FROM a, b WHERE a.t < b.t AND w BETWEEN 5 AND 6", "SELECT * FROM a JOIN b USING (k)",
              "WITH s AS (SELECT k, sum(v) AS total FROM a GROUP BY k) SELECT total FROM s JOIN b ON s.k = b.k"}) {
            SCOPED_TRACE(fmt::format("{} with {}", query, options));
            const ImportedScenario import = imported(
                fmt::format("buffer: {{type: session_window, gap: 1s, join: {{query: \"{}\", {}}}}}", query, options));
            EXPECT_EQ(import.json["inputs"].size(), 2);
            const Json rows = firingsOf(import).at(0)["rows"];
            ASSERT_FALSE(rows.empty());
            EXPECT_THAT(toJsonText(rows[0]), Not(HasSubstr("null")));
        }
    }
}

TEST(ArkFlow, ConvertsEachInputAndKeepsSecretsOut) {
    const ImportedScenario import = imported(kBuffer + R"(input:
  type: multiple_inputs
  inputs:
    - {type: generate, context: '{"v": 1}', interval: 2s, batch_size: 10, count: 25}
    - {type: mqtt, name: in 1, host: localhost, port: 1884, topics: [a/#], username: ann, password: hunter2, qos: 1}
    - {type: mqtt, host: localhost, topics: t, username: bo, password: "${BO}", password:hunter2}
    - {type: kafka, brokers: ["localhost:9092"], topics: [t], consumer_group: g, sasl: {password: hunter2}}
    - {type: websocket, url: "ws://c%40d:hunter2@localhost/a@b?api_key=hunter2&n=1", headers: {Authorization: hunter2}}
    - {type: redis, name: cache, url: "redis://:hunter2@localhost"}
output: {type: sql, uri: "mysql://root:hunter2@localhost"})");
    const Json& inputs = import.json["inputs"];
    EXPECT_EQ(toJsonText(inputs[0]), R"({"type":"generator","rate":5.0,"count":20,"template":{"v":1}})");
    EXPECT_EQ(toJsonText(inputs[1]), R"({"name":"in 1","type":"mqtt","url":"mqtt://localhost:1884","topics":["a/#"],)"
                                     R"("username":"ann","password_env":"TIDEMARK_IN_1_PASSWORD"})");
    EXPECT_EQ(inputs[2]["password_env"], "BO");
    EXPECT_EQ(toJsonText(inputs[3]),
              R"({"type":"kafka","brokers":["localhost:9092"],"topics":["t"],"from":"earliest"})");
    EXPECT_EQ(inputs[4]["url"], "ws://localhost/a@b");
    EXPECT_EQ(inputs[4]["username"], "c@d");
    EXPECT_EQ(inputs[5]["type"], "generator");
    for (const char* named : {"batch_size", "TIDEMARK_IN_1_PASSWORD", "qos", "consumer_group", "sasl", "api_key",
                              "headers", "redis", "output sql"})
        EXPECT_THAT(import.warnings, Contains(HasSubstr(named)));
    EXPECT_THAT(toJsonText(import.json) + toJsonText(import.warnings), Not(HasSubstr("hunter2")));
    for (const char* input : {"{type: kafka, topics: t, brokers: ['a:hunter2@localhost', 'a:hunter2@localhost']}",
                              "{type: websocket, url: 'ws://a:hunter2/@localhost'}", "{password: \"\\xhunter2\"}"})
        EXPECT_THAT(refusalOf(kBuffer + "input: " + input), testing::AllOf(StartsWith("line 2"), Not(HasSubstr("hu"))));
}

TEST(ArkFlow, KeepsNoPartOfAUrlThatMayBeASecret) {
    for (const std::string url :
         {"h/in?code=hunter2", "h/in?hunter2", "h/in?hunter2==", "h/in#t=hunter2", "hunter2@h/in"}) {
        const ImportedScenario import = imported(kBuffer + "input: {type: websocket, url: 'ws://" + url + "'}");
        EXPECT_EQ(toJsonText(import.json["inputs"][0]), R"({"type":"websocket","url":"ws://h/in"})");
        EXPECT_THAT(import.warnings, ElementsAre(testing::AllOf(HasSubstr("is left out"), Not(HasSubstr("hunter2")))));
    }
    const ImportedScenario import =
        imported(kBuffer + "input: {type: mqtt, host: 'h?code=hunter2', topics: t, MIIEvQIBADANBgkqhkiG9hunter2: 1}");
    EXPECT_EQ(import.json["inputs"][0]["url"], "mqtt://h:1883");
    EXPECT_THAT(toJsonText(import.warnings), Not(HasSubstr("hunter2")));
}

TEST(ArkFlow, PathsLeadToTheSameFileFromAnywhere) {
    const TemporaryFolder folder;
    const std::string data = std::filesystem::canonical(folder.write("e.csv", "v\n1\n2\n"));
    for (const char* input : {"{type: file, path: ./e.csv}", "{type: file, input_type: {type: csv, path: e.csv}}"}) {
        const ImportedScenario import = imported(kBuffer + "input: " + input, std::filesystem::relative(folder.path()));
        EXPECT_EQ(import.json["inputs"][0]["path"], data);
        EXPECT_EQ(firingsOf(import).at(0)["count"], 2);
    }
}

TEST(ArkFlow, NamesOtherStreamsAndAQueryThatCannotRun) {
    const ImportedScenario import = imported(R"(streams:
  - buffer: {type: memory}
  - buffer: {type: session_window, gap: 1s, join: {query: "SELECT arrow_cast(v, 'Int8') FROM a"}}
---
more: 1)");
    EXPECT_FALSE(import.json.contains("join"));
    for (const char* named : {"line 2: stream 1 does not", "arrow_cast", "line 5: this further YAML document"})
        EXPECT_THAT(import.warnings, Contains(HasSubstr(named)));
}

TEST(ArkFlow, RefusesHostileYaml) {
    std::string bomb = "a0: &a0 [x, x]\n";
    for (int i = 1; i < 25; ++i)
        bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
    EXPECT_THAT(refusalOf(bomb + kBuffer), HasSubstr("once aliases are expanded"));
    EXPECT_THAT(refusalOf(std::string(100'000, '[')), HasSubstr("nested more than 32 deep"));
    EXPECT_THAT(refusalOf("a: &a [*a]"), HasSubstr("refers to the value that holds it"));
    EXPECT_THAT(refusalOf(","), HasSubstr("not valid YAML"));
    EXPECT_THAT(refusalOf(kBuffer + std::string(300'000, '#')), HasSubstr("too large"));
}

TEST(StreamSql, CarriesEverySetting) {
    ImportedScenario import = imported(sample("devices.sql"));
    EXPECT_EQ(import.json["inputs"][0]["time_field"], "ts");
    import.json.erase("inputs");
    EXPECT_EQ(import.json, Json::parse(R"json({"version": 2, "time": "event", "group_by": ["deviceId"],
        "window": {"type": "tumbling", "size": "5s"}, "watermark": {"max_out_of_orderness": "2s", "idle_timeout": "5s"},
        "allowed_lateness": "1s", "aggregates": ["avg(temp)"], "filter": "temp > 25.5 AND site = 'café'"})json"));
    EXPECT_THAT(import.warnings, ElementsAre(HasSubstr("inline records"), StartsWith("line 2: the alias avg_temp"),
                                             HasSubstr("moves no watermark")));
}

TEST(StreamSql, EveryWindowRunsAtOnceWithKeysAndValues) {
    for (const char* window :
         {"TumblingWindow('1h')", "SlidingWindow('30s','10s')", "SlidingWindow('1s', '7m')", "CountingWindow(100)",
          "sessionwindow('5m')", "GLOBAL WINDOW TRIGGER WHEN SUM(w) > 99"}) {
        for (const char* options : {"", "WITH (TIMESTAMP='at', TIMEUNIT='ss', MAXOUTOFORDERNESS='1m')",
                                    "WITH (TIMESTAMP='at', TIMEUNIT='ns', IDLETIMEOUT='1s')"}) {
            const std::string text =
                fmt::format("select max(s.m[0]), stddevs(t) from stream s where t > 0.2 and t < 0.3 "
                            "&& (id like 'x%' or id is null) group by d.site, {} {}",
                            window, options);
            SCOPED_TRACE(text);
            const std::vector<Json> firings = firingsOf(imported(text));
            std::set<std::string> keys;
            for (const Json& firing : firings) {
                keys.insert(firing["key"]["d.site"].get<std::string>());
                EXPECT_TRUE(firing["values"]["max(m[0])"].is_number());
            }
            EXPECT_EQ(keys.size(), 3);
        }
    }
}

TEST(StreamSql, UsesOneGeneratorWhereItsFieldsFit) {
    const ImportedScenario import =
        imported("SELECT key, SUM(value) FROM s GROUP BY key, SessionWindow('1s') WITH (TIMESTAMP='ts')");
    EXPECT_EQ(import.json["inputs"].size(), 1);
    EXPECT_EQ(import.json["inputs"][0]["type"], "generator");
    EXPECT_GT(firingsOf(import).size(), 6);
}

TEST(StreamSql, TranslatesConditionsAndAggregates) {
    const Json json = imported(R"(SELECT percentile(v, 0.95), COUNT(DISTINCT `a b`), last_value(v), ROUND(AVG(v), 1)
        FROM s WHERE name == "it's" || !(tags['x y'] != nil) TumblingWindow('1s');)")
                          .json;
    EXPECT_EQ(json["aggregates"], Json({"p95(v)", "count_distinct(a b)", "last(v)", "avg(v)"}));
    EXPECT_EQ(json["filter"], R"(name == 'it''s' OR NOT ("tags.x y" IS NOT NULL))");
}

TEST(StreamSql, NamesWhatDoesNotCarryOver) {
    const ImportedScenario import = imported(R"(SELECT DISTINCT other, SUM(a * b), STDDEV(a), window_end() AS e
        FROM s JOIN t ON s.k = t.k WHERE sqrt(a) > 1 GROUP BY upper(k), CountingWindow(5) HAVING e > 1
        WITH (ALLOWEDLATENESS='1s', STATETTL='1h', TIMEUNIT='hh') ORDER BY e LIMIT 3; SELECT 1)");
    for (const char* named :
         {"DISTINCT", "other", "SUM(a * b)", "STDDEVS", "alias e", "JOIN t", "line 2: WHERE sqrt(a)", "upper(k)",
          "HAVING e > 1", "line 3: ALLOWEDLATENESS has no effect", "STATETTL", "TIMEUNIT", "ORDER BY e", "LIMIT 3",
          "after the first"})
        EXPECT_THAT(import.warnings, Contains(HasSubstr(named)));
    EXPECT_THAT(imported("SELECT count(*) FROM s WHERE a > 2 AND a < 1 GROUP BY CountingWindow(5)").warnings,
                Contains(HasSubstr("no values were found")));
}

TEST(StreamSql, ReadsWhatStandardSqlLacks) {
    const ImportedScenario import = imported(R"(SELECT max(s.end) AS end, 2 ^ sum(v) "x", avg(w) OVER (WHEN w > 1)
        FROM stream AS s WITH (TIMESTAMP=s.ts, MAXOUTOFORDERNESS=2s) SlidingWindow(10, '5s') OVER (WHEN a), s.key)");
    EXPECT_EQ(import.json["aggregates"], Json({"max(end)", "sum(v)"}));
    EXPECT_EQ(import.json["group_by"], Json::array({"key"}));
    EXPECT_EQ(import.json["window"]["size"], "10s");
    EXPECT_EQ(import.json["watermark"]["max_out_of_orderness"], "2s");
    EXPECT_THAT(import.warnings, Contains("line 2: OVER (WHEN a) does not carry over"));
}

TEST(StreamSql, LeavesOutAnExpressionThatItCannotRead) {
    const ImportedScenario import = imported(R"(SELECT f(a & 1, 2), max(v), b contains 'x' FROM s WHERE a in [1, 2]
        GROUP BY a ? b : c, k, CountingWindow(2) EMIT CHANGES)");
    EXPECT_EQ(import.json["aggregates"], Json::array({"max(v)"}));
    EXPECT_EQ(import.json["group_by"], Json::array({"k"}));
    for (const char* named : {"SELECT f(a & 1, 2) does", "SELECT b contains 'x' does", "WHERE a in [1, 2] does",
                              "line 2: GROUP BY a ? b : c does", "line 2: EMIT CHANGES does"})
        EXPECT_THAT(import.warnings, Contains(HasSubstr(named)));
}

TEST(Import, SaysWhereAndWhyItFails) {
    for (const auto& [text, message] :
         {std::pair("", "line 1: expected ArkFlow YAML"),
          {"a: 1\nb: [\n", "line 3: this is not valid YAML"},
          {"buffer:\n\ttype: session_window\n\tgap: 1s", "line 2: this line is indented with a tab"},
          {"buffer:\n  type: memory", "line 2: a buffer of type memory is not a window"},
          {"buffer:\n  type: session_window", "line 1: buffer.gap is missing"},
          {"buffer:\n  type: session_window\n  gap: 0s", "line 3: buffer.gap: must be more than 0"},
          {"buffer:\n  type: session_window\n  gap: 5", "line 3: buffer.gap: \"5\" is not a duration"},
          {"buffer:\n  gap: 1s\n  gap: 2s", "line 3: this key appears twice"},
          {"streams:\n  - input: {type: generate}", "line 2: this stream has no buffer"},
          {"SELECT a\nFROM s", "line 2: the statement has no window"},
          {"SELECT a FROM s\nWHERE a = 'x", "line 2: the quote ' is never closed"},
          {"SELECT a FROM s WHERE\nGROUP BY a", "line 2: here a value should come"},
          {"SELECT a FROM s GROUP BY a\nCountingWindow(1)", "line 2: expected a comma before"},
          {"SELECT a FROM s WHERE a\nWHERE b", "line 2: WHERE appears twice"},
          {"SELECT a FROM s GROUP BY\nSlidingWindow('1s')", "line 2: write SlidingWindow like"},
          {"SELECT a FROM s GROUP BY\nCountingWindow(0)", "line 2: CountingWindow: must be more than 0"}})
        EXPECT_THAT(refusalOf(text), StartsWith(message));
}

TEST(Import, ReadsWhatEditorsSaveAndManualsShow) {
    for (const char* name : {"orders.yaml", "devices.sql"}) {
        const std::string text = sample(name);
        std::string ansi = text;
        for (std::size_t at = 0; (at = ansi.find("é")) != std::string::npos;)
            ansi.replace(at, 2, "\xe9");
        std::string wide = "\xff\xfe";
        for (const char c : ansi)
            wide += (c == '\n' ? std::string{'\r', 0} : "") + std::string{c, 0};
        for (const std::string& saved : {"\xef\xbb\xbf" + text, ansi, wide, "```text\n" + text + "```"})
            EXPECT_EQ(imported(saved).json, imported(text).json);
    }
}

} // namespace
} // namespace tidemark
