#include "analysis/advice.h"
#include "analysis/doctor/doctor.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;

std::vector<std::string> codesOf(Studied studied) {
    std::vector<std::string> codes;
    const std::vector<Finding> findings = diagnose(studied.copy()).value();
    for (const Finding& finding : findings)
        codes.push_back(finding.code);
    return codes;
}

/// The first finding has the code, and its fix makes it go.
void expectCured(Studied studied, const std::string& code) {
    const std::vector<Finding> findings = diagnose(studied.copy()).value();
    ASSERT_FALSE(findings.empty());
    ASSERT_EQ(findings.front().code, code) << findings.front().text;
    ASSERT_TRUE(findings.front().fix);
    EXPECT_THAT(codesOf(studied.edited(findings.front().fix->edits)), testing::Not(testing::Contains(code)))
        << findings.front().fix->label;
}

Studied withRecords(const std::string& records, Edits edits = {}) {
    edits.emplace_back("inputs[0].records", records);
    return Studied(
        R"({"inputs": [{"name": "in", "type": "inline", "time_field": "t", "arrival_field": "at", "time_unit": "s"}],
                       "time": "event", "window": {"size": "10s"}})",
        edits);
}

TEST(Doctor, FindsNothingInAHealthyStream) {
    for (const char* size : {"100ms", "5s", "1m"}) {
        for (const char* partitions : {"", "key"})
            EXPECT_THAT(codesOf(Studied(kStragglers, {{"allowed_lateness", "30s"},
                                                      {"window.size", size},
                                                      {"inputs[0].count", "5000"},
                                                      {"inputs[0].partition_field", partitions}})),
                        ElementsAre())
                << size << partitions;
    }
    EXPECT_THAT(codesOf(withRecords(R"([{"t":1},{"t":5000},{"t":5001},{"t":4999}])",
                                    {{"inputs[0].arrival_field", ""}, {"allowed_lateness", "5s"}})),
                ElementsAre());
}

TEST(Doctor, GivesCausesBeforeSymptoms) {
    EXPECT_THAT(
        codesOf(withRecords(R"([{"t":1,"at":1},{"at":2},{"t":9000,"at":3},{"t":4,"at":4}])", {{"on_end", "hold"}})),
        ElementsAre("rejected_records", "future_timestamp", "dropped_events", "stalled_watermark"));
}

TEST(Doctor, CuresTheTimeSettings) {
    expectCured(withRecords(R"([{"t":1,"at":1}])", {{"time", "processing"}}), "unused_time_field");
    const std::string seconds = R"([{"t":1767225600,"at":1767225600000},{"t":1767225610,"at":1767225610000}])";
    expectCured(withRecords(seconds, {{"inputs[0].time_unit", "ms"}}), "suspect_time_unit");
    expectCured(withRecords(R"([{"t":1767225600000000},{"t":1767225610000000}])",
                            {{"inputs[0].time_unit", "ns"}, {"inputs[0].arrival_field", ""}}),
                "suspect_time_unit");
    expectCured(
        withRecords(
            R"([{"t":"2026-01-01 14:00:00","at":"2026-01-01T12:00:01Z"},{"t":"2026-01-01 14:00:05","at":"2026-01-01T12:00:09Z"}])"),
        "zone_mismatch");
}

TEST(Doctor, CuresAFutureTimestampWithOrWithoutArrivalTimes) {
    const std::string records =
        R"([{"t":1,"at":1},{"t":2,"at":2},{"t":3600,"at":3},{"t":4,"at":4},{"t":12,"at":12},{"t":13,"at":13}])";
    expectCured(withRecords(records), "future_timestamp");
    expectCured(withRecords(records, {{"watermark.interval", "500ms"}}), "future_timestamp");
    expectCured(withRecords(records, {{"inputs[0].arrival_field", ""}}), "future_timestamp");
}

TEST(Doctor, CuresTheWatermark) {
    expectCured(withRecords(R"([{"t":1,"at":1},{"t":3,"at":15}])", {{"watermark.idle_timeout", "5s"}}),
                "idle_overtook_data");
    expectCured(
        withRecords(
            R"([{"t":1,"at":1,"p":1},{"t":2,"at":2,"p":0},{"t":12,"at":12,"p":0},{"t":25,"at":25,"p":0},{"t":38,"at":38,"p":0}])",
            {{"inputs[0].partition_field", "p"}}),
        "blocking_partition");
    expectCured(Studied(kStragglers), "dropped_events");
    expectCured(withRecords(R"([{"t":1,"at":1}])", {{"on_end", "hold"}}), "stalled_watermark");
}

TEST(Doctor, NoticesASilenceAtThePlayhead) {
    Studied studied(kStragglers,
                    {{"inputs[0].pause_every", "20s"}, {"inputs[0].pause_length", "10m"}, {"allowed_lateness", "1m"}});
    const RunView inPause(studied.journal, studied.run,
                          studied.journal.at(*studied.journal.firstArrival() + 5 * kMinute));
    EXPECT_EQ(diagnose(RunCopy(inPause))->at(0).code, "stalled_watermark");
}

TEST(Doctor, CuresASkippedJoin) {
    expectCured(withRecords(R"([{"t":1,"at":1}])",
                            {{"inputs[1]", R"({"name":"b","type":"inline","records":[],"time_field":"t"})"},
                             {"join.query", R"(SELECT * FROM "in", b)"}}),
                "join_input_missing");
}

TEST(Advice, SaysWhenNoPolicyCanMeetTheGoal) {
    Studied explicitMarks = withRecords(R"([{"t":1,"at":1,"w":10},{"t":2,"at":2}])",
                                        {{"watermark.strategy", "explicit"}, {"watermark.field", "w"}});
    const Advice advice = advise(explicitMarks.copy(), {0, 0}).value();
    EXPECT_FALSE(advice.recommended);
    EXPECT_THAT(advice.verdict, testing::StartsWith("No policy can"));
    EXPECT_FALSE(advise(explicitMarks.copy(), {}, [](double) { return false; }));
}

} // namespace
} // namespace tidemark
