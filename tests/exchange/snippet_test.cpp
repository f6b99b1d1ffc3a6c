#include "exchange/exported.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr std::string_view kOrdersTopic = R"({"window": {"type": "tumbling", "size": "5s"}, "inputs": [
    {"name": "orders", "type": "kafka", "brokers": ["k"], "topics": ["t"], "time_field": "ts", "time_unit": "ms"}]})";

std::string snippetFor(const std::string& engine, const Edits& edits) {
    Json json = jsonOf(kOrdersTopic, {{"engine.type", engine}});
    const ExportTarget target = std::ranges::find(kExportTargets, engine, &ExportTargetInfo::name)->target;
    return exportPolicy(jsonOf(toJsonText(json), edits), {}, {.target = target, .isSnippet = true}).value().text;
}

auto lacks(const std::string& text) {
    return testing::Not(HasSubstr(text));
}

TEST(Snippet, ForFlinkPutsTheStrategyIntoTheSource) {
    EXPECT_THAT(snippetFor("flink", {{"watermark.max_out_of_orderness", "2m"},
                                     {"watermark.idle_timeout", "30s"},
                                     {"allowed_lateness", "15m"},
                                     {"window.offset", "-1s"},
                                     {"inputs[0].time_unit", "us"}}),
                AllOf(HasSubstr("forBoundedOutOfOrderness(Duration.ofMinutes(2))"),
                      HasSubstr(".withIdleness(Duration.ofSeconds(30))"), HasSubstr("(long) e.ts / 1000)"),
                      HasSubstr("env.fromSource(source, watermarks, \"orders\")\n"),
                      HasSubstr("TumblingEventTimeWindows.of(Duration.ofSeconds(5), Duration.ofSeconds(4))"),
                      HasSubstr(".allowedLateness(Duration.ofMinutes(15))"), lacks(".assignTimestampsAndWatermarks")));
}

TEST(Snippet, SetsTheParallelismOnlyIfTheScenarioDoes) {
    EXPECT_THAT(snippetFor("flink", {{"engine.parallelism", "1"}}), HasSubstr(".setParallelism(1)"));
    EXPECT_THAT(snippetFor("flink-sql", {{"engine.parallelism", "3"}}), HasSubstr("'scan.parallelism' = '3'"));
    EXPECT_THAT(snippetFor("flink", {}) + snippetFor("flink-sql", {}), lacks("arallelism"));
}

TEST(Snippet, KeepsAWrongClockFromTheWatermark) {
    const Edits edits{{"filter", "$delay >= -5"}, {"watermark.skip_filtered", "true"}};
    EXPECT_THAT(snippetFor("flink", edits), HasSubstr("((arrival - time) / 1000.0) >= -5 ? time : Long.MIN_VALUE"));
    EXPECT_THAT(snippetFor("flink-sql", edits),
                HasSubstr("WATERMARK FOR tm_rowtime AS CASE WHEN (tm_arrival >= tm_rowtime - INTERVAL '5' SECOND)"));
    EXPECT_THAT(snippetFor("spark", edits), HasSubstr(".filter(\"tm_delay >= -5\")\n    .withWatermark("));
    EXPECT_THAT(snippetFor("kafka-streams", edits), HasSubstr(">= -5 ? time : -1"));
}

TEST(Snippet, KeepsTheBoundOnTheDelayBesideAFilterThatItCannotWrite) {
    EXPECT_THAT(snippetFor("kafka-streams", {{"filter", "(till LIKE 'm%') AND $delay >= -5"}}),
                AllOf(HasSubstr(">= -5 ? time : -1"), HasSubstr("Add the rest of (till LIKE 'm%')")));
}

TEST(Snippet, FollowsTheOutputMode) {
    EXPECT_THAT(snippetFor("spark", {{"engine.output_mode", "update"}}), HasSubstr(R"(.outputMode("update"))"));
    EXPECT_THAT(snippetFor("kafka-streams", {{"engine.output_mode", "append"}}), HasSubstr(".suppress("));
    EXPECT_THAT(snippetFor("kafka-streams", {{"engine.output_mode", "update"}}), lacks(".suppress("));
}

TEST(Snippet, SaysWhatAnEngineLacks) {
    const Edits edits{{"engine.type", "tidemark"}, {"allowed_lateness", "15m"}};
    EXPECT_THAT(snippetFor("spark", edits),
                AllOf(HasSubstr("allowed_lateness is added to the wait"), HasSubstr(R"("tm_time", "900 seconds")")));
    EXPECT_THAT(snippetFor("kafka-streams", {edits[0], {"window", R"({"type": "counting", "count": 3})"}}),
                AllOf(HasSubstr("Kafka Streams has no such windows"), lacks("windowedBy")));
}

TEST(Snippet, InFlinkSqlHasNoSignOrCastThatFlinkRefuses) {
    for (const Edits& time : {Edits{{"inputs[0].time_unit", ""}},
                              {{"inputs[0].time_unit", "s"}},
                              {{"inputs[0]", R"({"type": "inline", "time_field": "ts",
                                                 "records": [{"ts": "2026-01-01T00:00:00Z"}]})"}}}) {
        Edits edits = time;
        edits.emplace_back("filter", "till <> 'a' AND shop != 'b' AND ts < '2027'");
        for (const std::string& sql :
             {snippetFor("flink-sql", edits), exportedAs(ExportTarget::FlinkSql, jsonOf(kOrdersTopic, edits)).text})
            EXPECT_THAT(sql,
                        AllOf(HasSubstr("`till` <> 'a'"), HasSubstr("`shop` <> 'b'"), lacks("!="), lacks("DECIMAL")));
    }
}

TEST(Snippet, KeepsAFieldsNameFromBecomingCode) {
    for (const char* engine : {"flink", "kafka-streams"})
        EXPECT_THAT(snippetFor(engine, {{"inputs[0].time_field", "ts); exit(1"}}), HasSubstr("e.ts___exit_1"));
}

TEST(Snippet, ChangesOnlyWithWhatItHolds) {
    const auto changes = [](const std::string& engine, const Edits& edits) {
        return changesSnippet(jsonOf(kOrdersTopic, {{"engine.type", engine}}), {}, edits);
    };
    for (const char* engine : {"tidemark", "flink", "flink-sql", "spark", "kafka-streams"}) {
        for (const Edits& edits : std::vector<Edits>{{{"watermark.max_out_of_orderness", "1s"}},
                                                     {{"inputs[0].time_unit", "s"}},
                                                     {{"filter", "$delay >= -5"}}})
            EXPECT_TRUE(changes(engine, edits)) << engine << " " << edits[0].first;
        for (const Edits& edits : std::vector<Edits>{
                 {}, {{"on_end", "hold"}}, {{"inputs[0].arrival_field", "at"}}, {{"window.size", "nonsense"}}})
            EXPECT_FALSE(changes(engine, edits)) << engine;
    }
    EXPECT_TRUE(changes("flink-sql", {{"engine.parallelism", "3"}}));
    EXPECT_FALSE(changes("spark", {{"watermark.idle_timeout", "1s"}}));
}

} // namespace
} // namespace tidemark
