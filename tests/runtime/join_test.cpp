#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "support/scenarios.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::HasSubstr;

constexpr std::string_view kTwoInputs = R"({"window": {"size": "10s"}, "inputs": [
    {"name": "a", "type": "inline", "arrival_field": "at", "time_unit": "s", "records": [
        {"at": 1, "id": 1, "v": 1.5, "tags": {"x": [1, 2]}, "ok": true, "a.b": "007"}, {"at": 2, "id": 2, "v": 2.5, "V": 9},
        {"at": 3, "id": 3, "v": 8}]},
    {"name": "b", "type": "inline", "arrival_field": "at", "time_unit": "s", "records": [
        {"at": 4, "id": 1, "w": "it's"}, {"at": 5, "id": 4, "w": null}]},
    {"name": "silent", "type": "inline", "records": []}]})";

/// The first firing, and the warnings.
Json fire(const std::string& query, Edits edits = {}) {
    edits.emplace_back("join.query", query);
    const Scenario scenario = scenarioOf(kTwoInputs, edits);
    const Journal journal = readJournal(scenario);
    std::stringstream out;
    ResultPrinter printer(scenario, journal, {.only = RecordChoice::Results}, out);
    printer.advance();
    Json firing;
    out >> firing;
    firing["warnings"] = printer.takeWarnings();
    return firing;
}

std::string rowsOf(const std::string& query, const Edits& edits = {}) {
    return fire(query, edits)["rows"].dump();
}

std::string refusalOf(const std::string& query) {
    try {
        scenarioOf(kTwoInputs, {{"join.query", query}});
        return "accepted";
    } catch (const std::invalid_argument& error) {
        return error.what();
    }
}

TEST(Join, TypesColumnsAsInTheDataAndNamesThemApart) {
    EXPECT_EQ(
        rowsOf("SELECT * FROM a JOIN b ON a.id = b.id"),
        R"([{"at":1,"id":1,"v":1.5,"tags":"{\"x\":[1,2]}","ok":1,"a.b":"007","V_2":null,"at_2":4,"id_2":1,"w":"it's"}])");
    EXPECT_EQ(rowsOf("SELECT sum(value) AS n FROM a, json_each(tags, '$.x')"), R"([{"n":3}])");
}

TEST(Join, RunsOuterJoinsAndGroups) {
    EXPECT_EQ(rowsOf("SELECT id FROM a FULL JOIN b USING (id) ORDER BY 1"), R"([{"id":1},{"id":2},{"id":3},{"id":4}])");
    EXPECT_EQ(rowsOf("SELECT id % 2 AS odd FROM a GROUP BY 1 HAVING count(*) > 1"), R"([{"odd":1}])");
}

TEST(Join, HasStatisticsTheWindowAndTheFiringsClock) {
    EXPECT_EQ(
        rowsOf("SELECT stddev(id) s, median(v) m, percentile(id, 75) p, percentile(id, 0.75) q, window_start() a, "
               "window_end() z, datetime('now') now FROM a"),
        R"([{"s":1,"m":2.5,"p":2.5,"q":2.5,"a":1000,"z":11000,"now":"1970-01-01 00:00:05"}])");
}

TEST(Join, AColumnThatNoRecordHadIsNullWithAWarning) {
    const Json firing = fire(R"(SELECT y.later, "x.y" FROM a x JOIN b y USING (id))");
    EXPECT_EQ(firing["rows"].dump(), R"([{"later":null,"x.y":null}])");
    EXPECT_THAT(firing["warnings"].dump(), HasSubstr(R"(\"later\", which no record of \"b\")"));
}

TEST(Join, SaysWhichInputWasMissing) {
    const std::string query = "SELECT b.id, s.* FROM b LEFT JOIN silent s WHERE b.id = 4";
    EXPECT_EQ(fire(query)["missing"].dump(), R"(["silent"])");
    EXPECT_EQ(rowsOf(query), R"([{"id":4}])");
    EXPECT_EQ(rowsOf(query, {{"join.on_missing", "skip"}}), "[]");
    EXPECT_EQ(fire("SELECT id FROM a WHERE id IN (SELECT id FROM silent)")["missing"].size(), 1);
}

TEST(Join, RefusesWhatCanNeverBeValid) {
    for (const char* query :
         {"DELETE FROM a", "PRAGMA table_list", "ATTACH 'x' AS x", "VACUUM INTO 'x'", "BEGIN", "SELECT 1; SELECT 2",
          "EXPLAIN SELECT 1", "SELECT * FROM pragma_database_list", "SELECT * FROM sqlite_master", "-- nothing"})
        EXPECT_THAT(refusalOf(query), HasSubstr("one SELECT statement")) << query;
    EXPECT_THAT(refusalOf("SELECT random()"), HasSubstr("same result every time"));
    EXPECT_THAT(refusalOf("SELECT * FROM c"), HasSubstr(R"(the inputs are "a", "b")"));
    EXPECT_THAT(refusalOf("SELECT id\nFROM a WHERE )"), HasSubstr("line 2, column 14"));
    EXPECT_THAT(refusalOf("SELECT c.id FROM a"), HasSubstr("no such column"));
    EXPECT_THAT(refusalOf("SELECT nosuch(id) FROM a"), HasSubstr("no such function"));
    for (const char* query : {"SELECT w FROM a JOIN b ON a.id = b.id WHERE b.w > 0; -- fine",
                              "SELECT * FROM a ORDER BY 3", "WITH c AS (SELECT * FROM A) SELECT count(v) FROM c"})
        EXPECT_EQ(refusalOf(query), "accepted") << query;
}

TEST(Join, AFailureStaysWithItsFiring) {
    const std::string endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";
    EXPECT_THAT(fire(endless + "SELECT max(i) FROM n", {{"join.max_steps", "10000"}})["error"],
                HasSubstr("join.max_steps"));
    for (const std::string& query :
         {endless + "SELECT i FROM n", endless + "SELECT median(i) FROM n", std::string("SELECT zeroblob(900000000)")})
        EXPECT_THAT(fire(query, {{"join.max_memory_mib", "4"}})["error"], HasSubstr("join.max_memory_mib")) << query;
    const Json firing = fire("SELECT json(w) FROM b");
    EXPECT_EQ(firing["count"], 5);
    EXPECT_THAT(firing["warnings"].dump(), HasSubstr("malformed JSON"));
}

TEST(Join, DecodesAValueFieldAndRejectsWhatItCannot) {
    const Scenario scenario = scenarioOf(R"({"window": {"size": "10s"}, "inputs": [{"name": "a", "type": "inline",
        "records": [{"p": "id,code\n1,007\n2.5,x"}, {"q": 1}]}],
        "join": {"query": "SELECT * FROM a", "value_field": "p", "codec": "csv"}})");
    const std::string out = printRun(scenario, readJournal(scenario));
    EXPECT_THAT(out, HasSubstr(R"("rows":[{"id":1,"code":"007"},{"id":2.5,"code":"x"}])"));
    EXPECT_THAT(out, HasSubstr(R"("reason":"field \"p\" is missing")"));
}

/// Long enough that rows are swept many times.
TEST(Join, SeesExactlyTheWindowsRecordsInEveryKindOfWindow) {
    for (const char* window :
         {R"({"type": "sliding", "size": "10m", "slide": "4m"})", R"({"type": "session", "gap": "2s"})",
          R"({"type": "counting", "count": 900, "slide": 400})", R"({"type": "global"})"}) {
        Json json = Json::parse(kStragglers);
        json["window"] = Json::parse(window);
        const Scenario scenario = scenarioOf(json.dump(), {{"inputs[0].count", "10000"},
                                                           {"trigger.count", "1000"},
                                                           {"trigger.accumulation", "retracting"},
                                                           {"join.query", "SELECT sum(value) s FROM sensors"}});
        std::istringstream lines(printRun(scenario, readJournal(scenario)));
        int results = 0;
        for (std::string text; std::getline(lines, text);) {
            if (const Json line = Json::parse(text); line.contains("values")) {
                ASSERT_EQ(line["rows"][0]["s"], line["values"]["sum(value)"]) << window;
                ++results;
            }
        }
        EXPECT_GT(results, 5);
    }
}

TEST(Join, ShowsTheQueryOfTheSelectedEventsOwnWindow) {
    DrivenSession session(
        scenarioOf(kTwoInputs, {{"group_by", "id"}, {"join.query", "SELECT * FROM a JOIN b USING (id)"}}));
    session.setView({.selection = EventRef{2}});
    session.settleAtEnd();
    EXPECT_THAT(session.frame().join->caption, HasSubstr(" of 2, fired"));
}

} // namespace
} // namespace tidemark
