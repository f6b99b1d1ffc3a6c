#include "cli/conformance/judge.h"

#include <gmock/gmock.h>

namespace tidemark::conformance {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string verdict(const char* expect, const char* patchToOutput = "[]") {
    const json rows = json::parse(R"([
        {"type": "fired", "at": 5, "key": {}, "start": 0, "end": 5, "count": 2, "mean": 0.30000000000000004},
        {"type": "dropped", "at": 6, "seq": 3},
        {"type": "summary", "records": 3, "on_time": 2, "dropped": 1}])");
    return judgeRun(json::parse(expect), rows.patch(json::parse(patchToOutput))).value_or("passes");
}

TEST(Judge, ComparesOnlyWhatACaseNames) {
    EXPECT_EQ(verdict(R"({"fired": [{"key": {}, "start": 0, "end": 5, "mean": 0.3}], "dropped": [3]})"), "passes");
}

TEST(Judge, FindsWrongMissingAndExtraResults) {
    EXPECT_EQ(verdict(R"({"fired": [{"key": {}, "start": 0, "end": 5, "count": 3}]})"),
              "fired[{},0,5][0].count: expected 3, got 2");
    EXPECT_THAT(verdict(R"({"fired": [{"key": {}, "start": 0, "end": 5, "mean": 0.31}]})"), HasSubstr("mean"));
    EXPECT_THAT(verdict(R"({"fired": []})"), HasSubstr("expected 0 items, got 1"));
    EXPECT_THAT(verdict(R"({"retract": [{"start": 0}]})"), HasSubstr("expected 1 items, got 0"));
    EXPECT_EQ(verdict(R"({"dropped": [2]})"), "dropped[0]: expected 2, got 3");
    EXPECT_EQ(verdict(R"({"summary": {"late": 0}})"), "summary.late is missing");
}

TEST(Judge, FindsOutputThatContradictsItself) {
    EXPECT_THAT(verdict("{}", R"([{"op": "remove", "path": "/2"}])"), HasSubstr("not a summary"));
    EXPECT_THAT(verdict("{}", R"([{"op": "replace", "path": "/2/records", "value": 4}])"), HasSubstr("add up"));
    EXPECT_THAT(verdict("{}", R"([{"op": "replace", "path": "/1/at", "value": 4}])"), HasSubstr("backwards"));
}

TEST(Judge, LooksAtTheFirstFinding) {
    const json rows = json::parse(R"([{"type": "finding", "code": "a"}, {"type": "finding", "code": "b"}])");
    EXPECT_FALSE(judgeFindings(json::array({"a"}), rows));
    EXPECT_TRUE(judgeFindings(json::array({"b"}), rows));
    EXPECT_TRUE(judgeFindings(json::array(), rows));
    EXPECT_FALSE(judgeFindings(json::array(), json::array()));
}

} // namespace
} // namespace tidemark::conformance
