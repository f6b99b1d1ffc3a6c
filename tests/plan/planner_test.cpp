#include "plan/planner.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::HasSubstr;

constexpr std::string_view kTables = R"(CREATE TABLE a (k STRING, v INT, t TIMESTAMP(3), p AS PROCTIME(),
  WATERMARK FOR t AS t - INTERVAL '1' SECOND) WITH ('connector' = 'kafka', 'format' = 'json');
CREATE TABLE b (k STRING, w INT, t TIMESTAMP(3), WATERMARK FOR t AS t) WITH ('connector' = 'kafka', 'format' = 'json');
CREATE TABLE u (k STRING, w BIGINT, t TIMESTAMP(3), WATERMARK FOR t AS t, PRIMARY KEY (k) NOT ENFORCED)
  WITH ('connector' = 'upsert-kafka', 'key.format' = 'raw', 'value.format' = 'json');
CREATE TABLE plain (k STRING, t TIMESTAMP(3)) WITH ('connector' = 'jdbc');
CREATE TABLE totals (k STRING, n BIGINT) WITH ('connector' = 'kafka', 'format' = 'json');
)";

std::string scriptOf(std::string_view query) {
    return std::string(kTables) + std::string(query);
}

std::string tumbling(std::string_view table) {
    return fmt::format("TUMBLE(TABLE {}, DESCRIPTOR(t), INTERVAL '5' SECOND)", table);
}

/// The kinds of the stages, with a star on each that updates its rows.
std::string stagesOf(std::string_view query) {
    const auto job = planJob(scriptOf(query));
    if (!job)
        return job.error().reason;
    std::string kinds;
    for (const StagePlan& stage : job->stages)
        kinds += fmt::format("{}{}{}", kinds.empty() ? "" : " ", stage.kind(), stage.givesUpdates ? "*" : "");
    return kinds;
}

ScriptError errorOf(std::string_view query) {
    const auto job = planJob(scriptOf(query));
    return job ? ScriptError{{}, "it was planned"} : job.error();
}

TEST(Planner, AWindowNeedsBothItsBoundsInTheGroupBy) {
    const std::string query = "SELECT k, COUNT(*) FROM " + tumbling("a") + " WHERE v > 0 GROUP BY k, window_start";
    EXPECT_EQ(stagesOf(query + ", window_end"), "source filter window sink");
    EXPECT_EQ(stagesOf(query), "source assign_windows filter aggregate* sink*");
}

TEST(Planner, TheConditionSaysWhichJoinItIs) {
    const std::string bounds = "a.k = b.k AND b.t BETWEEN a.t AND a.t + INTERVAL '3' SECOND";
    EXPECT_EQ(stagesOf("SELECT v, w FROM a LEFT JOIN b ON " + bounds), "source source interval_join sink");
    EXPECT_EQ(stagesOf("SELECT v, w FROM a, b WHERE " + bounds), "source source interval_join sink");
    EXPECT_EQ(stagesOf("SELECT v, w FROM a LEFT JOIN b ON a.k = b.k AND b.t > a.t"), "source source join* sink*");
    EXPECT_EQ(stagesOf("SELECT v FROM a LEFT JOIN b ON a.k = b.k WHERE w > 1"), "source source filter join sink");
    EXPECT_EQ(stagesOf("SELECT v, w FROM a JOIN u FOR SYSTEM_TIME AS OF a.t ON a.k = u.k"),
              "source source* temporal_join sink");
    EXPECT_EQ(stagesOf("SELECT v FROM a JOIN plain FOR SYSTEM_TIME AS OF a.p AS l ON a.k = l.k"),
              "source source lookup_join sink");
}

TEST(Planner, AnIntervalJoinKnowsItsBounds) {
    const auto job = planJob(scriptOf("SELECT v FROM a JOIN b ON a.k = b.k AND b.t > a.t - INTERVAL '3' SECOND AND "
                                      "b.t + INTERVAL '1' SECOND <= a.t"));
    const auto& join = std::get<IntervalJoinPlan>(job.value().stages[2].detail);
    EXPECT_EQ(join.lowest, 1000);
    EXPECT_EQ(join.highest, 2999);
}

TEST(Planner, ALimitOnTheRowNumberMakesARanking) {
    const auto numbered = [](std::string_view order, std::string_view limit) {
        return stagesOf(
            fmt::format("SELECT k FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY k ORDER BY {}) AS n FROM a) "
                        "WHERE {}",
                        order, limit));
    };
    EXPECT_EQ(numbered("t", "n = 1"), "source dedup sink");
    EXPECT_EQ(numbered("t DESC", "n <= 1"), "source dedup* sink*");
    EXPECT_EQ(numbered("v", "3 >= n AND v > 0"), "source rank* filter* sink*");
    EXPECT_THAT(numbered("v", "v > 0"), HasSubstr("needs a limit"));
}

TEST(Planner, KafkaStartsItsRoundOfSubtasksByTheTopicsName) {
    const auto job = planJob("SET 'parallelism.default' = '4';" + scriptOf("SELECT k FROM a"));
    // In Java, "a".hashCode() is 97, and 97 × 31 leaves 3 when it is divided by 4.
    EXPECT_EQ(job.value().tables.at(0).reading.firstSubtask, 3U);
}

TEST(ScriptErrors, ALostTimeAttributeIsTracedToItsLine) {
    const std::string window = ";\nSELECT * FROM " + tumbling("x");
    EXPECT_THAT(errorOf("CREATE VIEW x AS SELECT a.t FROM a\nJOIN b ON a.k = b.k" + window).reason,
                HasSubstr("It stopped being one in line 9. A regular join"));
    EXPECT_THAT(errorOf("CREATE VIEW x AS\n\nSELECT t + INTERVAL '1' HOUR AS t FROM a" + window).reason,
                HasSubstr("line 10"));
    EXPECT_THAT(errorOf("CREATE VIEW x AS SELECT window_end AS t FROM " + tumbling("a") +
                        " GROUP BY window_start, window_end" + window)
                    .reason,
                HasSubstr("Use window_time"));
    EXPECT_THAT(errorOf("INSERT INTO totals SELECT k, COUNT(*) FROM a\nGROUP BY k").reason,
                HasSubstr("the aggregate without a window in line 9"));
}

TEST(ScriptErrors, EachMendMakesTheScriptRun) {
    for (const std::string& query : std::vector<std::string>{
             "SELECT K FROM a", "SELECT k FROM totls", "SELECT k FROM a JOIN b ON a.k = b.k", "SELECT k, FROM a",
             "SELECT k AS value FROM a", "SELECT k FROM a WHERE k = \"x\"", "SELECT k FROM a WHERE v == 1",
             "SELECT k FROM a WHERE v != 1", "INSERT INTO totals SELECT k, NULL FROM a",
             "SELECT * FROM " + tumbling("plain"), "SELECT * FROM TUMBLE(a, DESCRIPTOR(t), INTERVAL '1' DAY)",
             "INSERT INTO totals SELECT k, k FROM a", "CREATE TABLE z (x TEXT); SELECT x FROM z",
             "CREATE TABLE z (x INT PRIMARY KEY); SELECT x FROM z", "CREATE VIEW z AS SELECT k FROM a\nSELECT k FROM z",
             "SET 'table.exec.state.ttl' = '1 h';\nSELECT DISTINCT k FROM a"}) {
        const std::optional<TextEdit> mend = errorOf(query).mend;
        ASSERT_TRUE(mend) << query << ": " << errorOf(query).reason;
        const std::string mended =
            scriptOf(query).replace(mend->span.begin, mend->span.end - mend->span.begin, mend->replacement);
        EXPECT_TRUE(planJob(mended)) << mended;
    }
}

TEST(ScriptErrors, WhatTidemarkCannotRunIsRefusedByName) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"SELECT * FROM a MATCH_RECOGNIZE (ORDER BY t PATTERN (A) DEFINE A AS v > 0)", "MATCH_RECOGNIZE"},
        {"CREATE FUNCTION mine AS 'a.B'; SELECT mine(k) FROM a", "mine, which is a function of your own"},
        {"SET 'table.exec.state.ttl' = '1 d'; SELECT DISTINCT k FROM a", "state that expires"},
        {"SELECT /*+ STATE_TTL('a' = '1d') */ DISTINCT k FROM a", "state that expires"},
        {"SET 'table.exec.mini-batch.enabled' = 'true'; SELECT DISTINCT k FROM a", "mini-batches"},
        {"SELECT k FROM a /*+ OPTIONS('scan.watermark.alignment.group' = 'g') */", "watermark alignment"},
        {"SELECT k FROM (SELECT k, ROW_NUMBER() OVER (ORDER BY w) AS n FROM u) WHERE n BETWEEN 2 AND 3",
         "a ranking of updated rows"},
        {"SET 'execution.runtime-mode' = 'batch'; SELECT k FROM a", "batch mode"}};
    for (const auto& [query, name] : cases)
        EXPECT_THAT(errorOf(query).reason, HasSubstr("Tidemark cannot run " + name));
    EXPECT_EQ(stagesOf("SET 'table.exec.state.ttl' = '1 d'; SELECT k FROM a"), "source sink");
}

TEST(ScriptErrors, ViewsThatDoubleAreRefusedAtALimit) {
    const auto doubling = [](std::string_view step) {
        std::string views = "CREATE VIEW v0 AS SELECT v FROM a;";
        for (int view = 1; view <= 250; ++view)
            views += fmt::format("CREATE VIEW v{} AS {};", view, fmt::format(fmt::runtime(step), view - 1));
        return errorOf(views + "SELECT v FROM v250").reason;
    };
    EXPECT_THAT(doubling("SELECT v + v AS v FROM v{0}"), HasSubstr("larger than Tidemark can plan"));
    EXPECT_THAT(doubling("SELECT v FROM v{0} UNION ALL SELECT v FROM v{0}"), HasSubstr("more than 200 stages"));
}

TEST(ScriptSecrets, AreFoundEvenInAScriptThatIsRefused) {
    const std::string script =
        "CREATE TABLE t ( WITH ('password' = 'one', 'url' = 'jdbc:x://me:two@h/db', 'topic' = 't',"
        "'properties.sasl.jaas.config' = 'three');";
    std::vector<std::string_view> found;
    for (const Span span : findSecrets(script))
        found.push_back(span.of(script));
    EXPECT_THAT(found, testing::ElementsAre("'one'", "'jdbc:x://me:two@h/db'", "'three'"));
}

} // namespace
} // namespace tidemark
