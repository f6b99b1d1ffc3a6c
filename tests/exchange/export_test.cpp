#include "exchange/exported.h"
#include "exchange/import.h"
#include "formats/scenario/setting_table.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <random>

namespace tidemark {
namespace {

constexpr std::string_view kPlainScenario = R"json({
    "inputs": [{"type": "inline", "records": [{"ts": 1, "v": 2}], "time_field": "ts", "time_unit": "ms"}],
    "time": "event", "window": {"type": "tumbling", "size": "5s"}})json";

Scenario importedBack(ExportTarget target, const Json& scenario) {
    const std::string text = exportedAs(target, scenario).text;
    const Expected<ImportedScenario> import = importConfiguration(text, {});
    if (!import)
        throw std::invalid_argument(import.error().message + "\n" + text);
    return scenarioOf(toJsonText(import->json));
}

void expectSamePolicy(const Scenario& back, const Json& json) {
    const Scenario original = scenarioOf(toJsonText(json));
    EXPECT_TRUE(back.policy == original.policy) << json;
    EXPECT_EQ(back.groupBy, original.groupBy);
    EXPECT_EQ(back.filter ? back.filter->text() : "", original.filter ? original.filter->text() : "");
}

/// Makes the scenarios that a target can express.
class RandomPolicy {
public:
    explicit RandomPolicy(unsigned seed) : m_random(seed) {}

    std::string pick(const std::vector<std::string>& choices) { return choices[m_random() % choices.size()]; }
    std::string span() { return std::to_string(1 + m_random() % 90) + pick({"us", "ms", ".5s", "s", "m", "h", "d"}); }
    unsigned count() { return 1 + static_cast<unsigned>(m_random() % 500); }
    std::string field() { return pick({"v", "Temp", "a.b[0]", "two words", "from", "größe", kAwkwardText}); }

    Json scenario(const Json& window) {
        Json json = {{"inputs", {{{"type", "generator"}}}}, {"window", window}};
        if (count() % 3 > 0)
            json["group_by"] = {field(), "site"};
        for (const char* function :
             {"count", "sum", "avg", "min", "max", "stddev", "median", "p99.9", "first", "last", "count_distinct"}) {
            if (count() % 3 == 0)
                json["aggregates"].push_back(fmt::format("{}({})", function, field()));
        }
        json["filter"] =
            pick({"", "v > 3 AND site = 'it''s -- fine'", R"(NOT "two words" IS NULL OR abs(v - -1) <= 2.5)",
                  R"(site IN ('a"b', '*/') AND v BETWEEN 1 AND 5)"});
        return json;
    }

private:
    std::mt19937 m_random;
};

TEST(ExportRoundTrip, StreamSqlImportsToTheSamePolicy) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        RandomPolicy random(seed);
        const std::array<Json, 5> windows{
            Json{{"type", "tumbling"}, {"size", random.span()}},
            {{"type", "sliding"}, {"size", "90s"}, {"slide", random.pick({"7ms", "10s", "2m"})}},
            {{"type", "session"}, {"gap", random.span()}},
            {{"type", "counting"}, {"count", random.count()}},
            {{"type", "global"}}};
        Json json = random.scenario(windows.at(seed % 5));
        // StreamSQL has neither of these.
        json["filter"] =
            random.pick({"", "v > 3 AND site = 'it''s -- fine'", R"("two words" IS NOT NULL OR abs(v - -1) <= 2.5)"});
        if (json.contains("aggregates") && json["aggregates"].back().get<std::string>().starts_with("count_distinct"))
            json["aggregates"].erase(json["aggregates"].size() - 1);
        if (seed % 5 == 4)
            json["trigger"]["when"] = fmt::format("count(*) >= {} OR sum(v) > 9", random.count());
        const bool isInEventTime = seed % 2 == 0 && json["window"]["type"] != "counting";
        if (isInEventTime) {
            json.update({{"time", "event"},
                         {"allowed_lateness", random.span()},
                         {"watermark", {{"max_out_of_orderness", random.span()}, {"idle_timeout", random.span()}}}});
            json["inputs"][0].update(
                {{"time_field", random.pick({"ts", "at's"})}, {"time_unit", random.pick({"s", "ms", "us"})}});
        }
        const Scenario back = importedBack(ExportTarget::StreamSql, json);
        expectSamePolicy(back, json);
        if (isInEventTime) {
            const FieldSettings fields = scenarioOf(toJsonText(json)).inputs[0].fields;
            EXPECT_EQ(back.inputs[0].fields.timeField, fields.timeField);
            EXPECT_EQ(back.inputs[0].fields.timeUnit, fields.timeUnit);
        }
    }
}

TEST(ExportRoundTrip, ArkFlowImportsToTheSamePolicy) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        RandomPolicy random(seed);
        const std::array<Json, 3> windows{
            Json{{"type", "tumbling"}, {"size", random.span()}},
            {{"type", "session"}, {"gap", random.span()}},
            {{"type", "counting"}, {"count", 500 + random.count()}, {"slide", random.count()}}};
        const Json json = random.scenario(windows.at(seed % 3));
        expectSamePolicy(importedBack(ExportTarget::ArkFlow, json), json);
    }
}

TEST(ExportRoundTrip, ArkFlowKeepsInputsAndJoin) {
    Json json = jsonOf(
        R"json({"window": {"type": "session", "gap": "1s"}, "join": {"query": "SELECT *\nFROM a -- all", "on_missing": "skip"},
        "inputs": [{"name": "a", "type": "generator", "rate": 4, "count": 9, "template": {"id": 1}},
                   {"name": "b", "type": "kafka", "brokers": ["k:9092"], "from": "earliest"},
                   {"name": "c", "type": "mqtt", "url": "mqtt://m:1884", "username": "u", "password_env": "P"},
                   {"name": "d", "type": "websocket", "url": "ws://w/feed"}]})json");
    json["inputs"][1]["topics"] = json["inputs"][2]["topics"] = {kAwkwardText, "x\ny\r\u0085z\u2028: - w"};
    EXPECT_TRUE(importedBack(ExportTarget::ArkFlow, json) == scenarioOf(toJsonText(json)));
}

TEST(ExportRoundTrip, AnotherQueryOfArkFlowIsNotGuessedAt) {
    for (const std::string query : {R"sql(SELECT count(*) AS "count", max("v") AS "sum(v)" FROM flow)sql", "SELECT ",
                                    "SELECT , '", "SELECT a GROUP WHERE"}) {
        const ImportedScenario import = importConfiguration("buffer: {type: tumbling_window, interval: 1s}\npipeline: "
                                                            "{processors: [{type: sql, query: " +
                                                                toJsonText(query) + "}]}",
                                                            {})
                                            .value();
        EXPECT_FALSE(import.json.contains("aggregates"));
        EXPECT_THAT(import.warnings, testing::Contains("line 2: the processor sql does not carry over"));
    }
}

/// A value that is not the default, for each setting that has no choices, and what it needs to take effect.
const std::map<std::string, Edits> kOtherValues{
    {"window.size", {{"window.size", "7s"}}},
    {"window.slide", {{"window.type", "sliding"}, {"window.slide", "1s"}, {"window.slide", "2s"}}},
    {"window.step",
     {{"window.type", "cumulating"}, {"window.size", "4s"}, {"window.step", "1s"}, {"window.step", "2s"}}},
    {"engine.type", {{"engine.type", "spark"}}},
    {"engine.parallelism", {{"engine.type", "flink"}, {"engine.parallelism", "3"}}},
    {"engine.version", {{"engine.type", "flink"}, {"engine.version", "2.2"}}},
    {"engine.batch_interval", {{"engine.type", "spark"}, {"engine.batch_interval", "7s"}}},
    {"engine.output_mode", {{"engine.type", "spark"}, {"engine.output_mode", "update"}}},
    {"engine.repartition", {{"engine.type", "kafka-streams"}, {"engine.repartition", "3"}}},
    {"engine.restarts", {{"engine.type", "kafka-streams"}, {"engine.restarts", "2026-01-01T00:00:00Z"}}},
    {"watermark.skip_filtered", {{"filter", "v > 1"}, {"watermark.skip_filtered", "true"}}},
    {"window.gap", {{"window.type", "session"}, {"window.gap", "1s"}, {"window.gap", "2s"}}},
    {"window.count", {{"window.type", "counting"}, {"window.count", "8"}, {"window.count", "9"}}},
    {"window.type", {{"window.type", "global"}}},
    {"time", {{"time", "processing"}}},
    {"group_by", {{"group_by", "site"}}},
    {"window.align", {{"window.align", "first_event"}}},
    {"window.offset", {{"window.offset", "1s"}}},
    {"window.timezone", {{"window.size", "1d"}, {"window.timezone", "Asia/Tokyo"}}},
    {"filter", {{"filter", "v > 1"}}},
    {"watermark.max_out_of_orderness", {{"watermark.max_out_of_orderness", "1s"}}},
    {"watermark.interval", {{"watermark.interval", "1s"}}},
    {"watermark.idle_timeout", {{"watermark.idle_timeout", "1s"}}},
    {"watermark.idle_mode", {{"watermark.idle_timeout", "1s"}, {"watermark.idle_mode", "exclude"}}},
    {"watermark.max_future_skew", {{"watermark.max_future_skew", "1s"}}},
    {"watermark.strategy", {{"watermark.field", "w"}, {"watermark.strategy", "explicit"}}},
    {"watermark.field", {{"watermark.strategy", "explicit"}, {"watermark.field", "w"}, {"watermark.field", "x"}}},
    {"allowed_lateness", {{"allowed_lateness", "1s"}}},
    {"trigger.late", {{"trigger.late", "on_close"}}},
    {"aggregates", {{"aggregates", "sum(v)"}}},
    {"trigger.count", {{"trigger.count", "2"}}},
    {"trigger.delay", {{"trigger.delay", "1s"}}},
    {"trigger.when", {{"trigger.when", "count > 2"}}},
    {"trigger.accumulation", {{"trigger.accumulation", "retracting"}}},
    {"on_end", {{"on_end", "hold"}}},
    {"limits.max_open_windows", {{"limits.max_open_windows", "9000"}}},
    {"limits.max_results", {{"limits.max_results", "90000"}}},
    {"limits.max_history", {{"limits.max_history", "90000"}}},
    {"join.query", {{"join.query", "SELECT 1"}}},
    {"join.on_missing", {{"join.query", "SELECT 1"}, {"join.on_missing", "skip"}}},
    {"join.value_field", {{"join.query", "SELECT 1"}, {"join.value_field", "v"}}},
    {"join.codec.type", {{"join.query", "SELECT 1"}, {"join.codec.type", "csv"}}},
    {"join.max_steps", {{"join.query", "SELECT 1"}, {"join.max_steps", "900000"}}},
    {"join.max_memory_mib", {{"join.query", "SELECT 1"}, {"join.max_memory_mib", "99"}}}};

std::string withoutComments(const std::string& text) {
    std::string code;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);)
        code += line.starts_with("//") || line.starts_with("--") || line.starts_with('#') ? "" : line + "\n";
    return code;
}

/// The last edit must change the code, or else be named in a warning.
void expectCarriedOrNamed(const std::string& path, const Edits& edits) {
    const Json after = jsonOf(kPlainScenario, edits);
    const Json before = jsonOf(kPlainScenario, {edits.begin(), edits.end() - 1});
    for (const ExportTargetInfo& each : kExportTargets) {
        const ExportedPolicy exported = exportedAs(each.target, after);
        const ExportedPolicy plain = exportedAs(each.target, before);
        EXPECT_NE(withoutComments(exported.text), "") << each.name;
        const auto namesIt = [&](const std::string& warning) { return warning.starts_with(path + " "); };
        EXPECT_TRUE(withoutComments(exported.text) != withoutComments(plain.text) ||
                    std::ranges::any_of(exported.warnings, namesIt) || std::ranges::any_of(plain.warnings, namesIt))
            << each.name << " ignores " << path;
        for (const std::string& warning :
             each.target == ExportTarget::StreamSql ? std::vector<std::string>() : exported.warnings)
            EXPECT_THAT(exported.text, testing::HasSubstr(" - " + warning + "\n"));
    }
}

TEST(ExportWarnings, NoSettingOfThePolicyIsIgnored) {
    for (const Setting& setting : allSettings()) {
        if (!setting.isPerInput() && setting.section != Section::Job)
            expectCarriedOrNamed(std::string(setting.key), kOtherValues.at(std::string(setting.key)));
    }
}

TEST(ExportWarnings, NoSettingOfAnInputsFieldsIsIgnored) {
    for (const auto& [key, value] : Edits{{"time_field", "at"},
                                          {"time_unit", "s"},
                                          {"time_format", "%Y%m%d"},
                                          {"time_format", "%U"},
                                          {"arrival_field", "at"},
                                          {"partition_field", "p"}})
        expectCarriedOrNamed("inputs[0]." + key, {{"inputs[0]." + key, value}});
}

TEST(ExportWarnings, FlinkRoundsToMilliseconds) {
    const ExportedPolicy job = exportedAs(ExportTarget::Flink, jsonOf(kPlainScenario, {{"window.size", "1500us"}}));
    EXPECT_THAT(job.warnings, testing::Contains("window.size is rounded up to 2ms: the engine counts milliseconds"));
    EXPECT_THAT(job.text, testing::HasSubstr("SIZE = 2L;"));
}

TEST(ExportWarnings, StreamSqlGetsNoFilterThatItWouldMisread) {
    for (const char* filter : {"a || b = 'x'", "a = NULL", "NOT (a > 1)", "a IN (1)", "count > 1"}) {
        const ExportedPolicy statement =
            exportedAs(ExportTarget::StreamSql, jsonOf(kPlainScenario, {{"filter", filter}}));
        EXPECT_THAT(statement.text, testing::Not(testing::HasSubstr("WHERE")));
        EXPECT_THAT(statement.warnings, testing::Contains(testing::StartsWith("filter does not carry over")));
    }
    EXPECT_EQ(importedBack(ExportTarget::StreamSql, jsonOf(kPlainScenario, {{"filter", "v--1 > 2"}})).filter->text(),
              "v- -1 > 2");
}

TEST(ExportedText, StaysInsideItsStringOrComment) {
    Json json = jsonOf(kPlainScenario);
    json["inputs"][0] = {{"path", "/none/x\nESCAPED\rESCAPED\\u000aESCAPED\u2028ESCAPED"}, {"time_field", "ts"}};
    for (const ExportTargetInfo& each : kExportTargets) {
        const std::string text = exportedAs(each.target, json).text;
        EXPECT_EQ(text.find("ESCAPED") == std::string::npos, each.target == ExportTarget::StreamSql);
        for (const char* lineBreak : {"\n", "\r", "\u2028"})
            EXPECT_THAT(text, testing::Not(testing::HasSubstr(lineBreak + std::string("ESCAPED")))) << each.name;
    }
    const std::string job = exportedAs(ExportTarget::Flink, json).text;
    EXPECT_THAT(job, testing::Not(testing::ContainsRegex(R"([^\\]\\u000a)")));
    EXPECT_THAT(job, testing::HasSubstr(R"(path = "/none/x\nESCAPED\rESCAPED\\u000aESCAPED\u2028ESCAPED";)"));
}

const Edits kFromTopic{{"inputs[0]", R"({"type": "kafka", "brokers": "k", "topics": ["t"], "time_field": "ts"})"}};

Json topicScenario(const Edits& edits) {
    return jsonOf(toJsonText(jsonOf(kPlainScenario, kFromTopic)), edits);
}

TEST(ExportedText, ReadsTransactionsAsTheInputDoes) {
    for (const ExportTarget target :
         {ExportTarget::Flink, ExportTarget::FlinkSql, ExportTarget::Spark, ExportTarget::KafkaStreams}) {
        EXPECT_THAT(exportedAs(target, topicScenario({})).text, testing::HasSubstr("read_committed"));
        EXPECT_THAT(exportedAs(target, topicScenario({{"engine.type", "flink"}})).text,
                    testing::HasSubstr("read_uncommitted"));
    }
}

TEST(ExportedText, HasTheScenariosSubtasksUnlessTheOptionNamesOthers) {
    const Json json = topicScenario({{"engine.type", "flink"}, {"engine.parallelism", "4"}});
    EXPECT_THAT(exportedAs(ExportTarget::Flink, json).text, testing::HasSubstr("PARALLELISM = 4;"));
    EXPECT_THAT(exportedAs(ExportTarget::Flink, json, 2).text, testing::HasSubstr("PARALLELISM = 2;"));
    EXPECT_THAT(exportedAs(ExportTarget::FlinkSql, json).text, testing::HasSubstr("'parallelism.default' = '4'"));
    EXPECT_THAT(exportedAs(ExportTarget::FlinkSql, json).warnings,
                testing::Contains(testing::StartsWith("parallelism must not exceed")));
}

TEST(ExportWarnings, AJobOnATopicWaitsAtTheEndAnyway) {
    const auto namesTheEnd = testing::Contains(testing::StartsWith("on_end "));
    for (const ExportTarget target :
         {ExportTarget::Flink, ExportTarget::FlinkSql, ExportTarget::Spark, ExportTarget::KafkaStreams})
        EXPECT_THAT(exportedAs(target, topicScenario({{"on_end", "wait"}})).warnings, testing::Not(namesTheEnd));
    EXPECT_THAT(exportedAs(ExportTarget::FlinkSql, jsonOf(kPlainScenario, {{"engine.type", "flink-sql"}})).warnings,
                namesTheEnd);
}

TEST(ExportWarnings, TheDelayIsCarriedOrNamed) {
    for (const ExportTargetInfo& each : kExportTargets) {
        const ExportedPolicy exported = exportedAs(each.target, topicScenario({{"filter", "$delay >= -5"}}));
        EXPECT_EQ(std::ranges::count(exported.warnings, "filter reads $delay, which the export does not have"),
                  each.hasSnippet ? 0 : 1);
    }
    for (const ExportTarget target : {ExportTarget::FlinkSql, ExportTarget::Spark})
        EXPECT_THAT(exportedAs(target, jsonOf(kPlainScenario, {{"filter", "$delay >= -5"}})).warnings,
                    testing::Contains(testing::HasSubstr("arrival_field is needed for $delay")));
}

TEST(ExportedText, SparkComparesAFieldWithANumberAsADouble) {
    const Json json = topicScenario({{"filter", "amount > 2 AND shop = '7'"}});
    EXPECT_THAT(exportedAs(ExportTarget::Spark, json).text,
                testing::HasSubstr("double(`amount`) > 2 AND `shop` = '7'"));
}

TEST(ExportedText, HoldsNoSecret) {
    setenv("TIDEMARK_EXPORT_TEST_PASSWORD", "s3cret", 1);
    const Json json = jsonOf(R"json({"window": {"type": "tumbling", "size": "5s"}, "inputs": [
        {"type": "kafka", "brokers": ["k"], "topics": ["t"], "tls": true, "username": "u", "password_env": "TIDEMARK_EXPORT_TEST_PASSWORD"},
        {"type": "mqtt", "url": "mqtt://m", "topics": ["t"], "username": "u", "password_env": "TIDEMARK_EXPORT_TEST_PASSWORD"},
        {"type": "websocket", "url": "wss://w/feed?token=s3cret&room=1"}]})json");
    for (const ExportTargetInfo& each : kExportTargets)
        EXPECT_THAT(exportedAs(each.target, json).text, testing::Not(testing::HasSubstr("s3cret"))) << each.name;
    EXPECT_THAT(exportedAs(ExportTarget::Flink, json).text,
                testing::AllOf(testing::HasSubstr(R"(setBootstrapServers("k:9092"))"),
                               testing::HasSubstr(R"("SASL_SSL")"),
                               testing::HasSubstr(R"("u", "TIDEMARK_EXPORT_TEST_PASSWORD")")));
}

TEST(ExportedText, TakesAFilesLayoutFromTheFile) {
    const TemporaryFolder folder;
    Json json = jsonOf(kPlainScenario);
    json["inputs"][0] = {{"path", folder.write("e.txt", "title\nts;v\n1767268800;1\n1767268801;2\n")},
                         {"time_field", "ts"}};
    EXPECT_THAT(exportedAs(ExportTarget::Flink, json).text,
                testing::HasSubstr(R"(new Csv(';', "??", "yy", 2, "ts", "v"))"));
    EXPECT_THAT(exportedAs(ExportTarget::FlinkSql, json).text, testing::HasSubstr("'csv.field-delimiter' = ';'"));
    EXPECT_THAT(exportedAs(ExportTarget::StreamSql, json).text, testing::HasSubstr("TIMEUNIT='ss'"));
}

} // namespace
} // namespace tidemark
