#include "analysis/advice.h"
#include "analysis/doctor/doctor.h"
#include "analysis/fix_trial.h"
#include "runtime/studied.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> codesOf(Studied studied) {
    std::vector<std::string> codes;
    const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
    for (const Finding& finding : findings)
        codes.push_back(finding.code);
    return codes;
}

/// The first finding has the code, and its fix makes it go.
void expectCured(Studied studied, const std::string& code) {
    const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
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

TEST(Doctor, GivesTheCostliestFirstAndCausesBeforeSymptoms) {
    EXPECT_THAT(codesOf(withRecords(R"([{"t":1,"at":1},{"at":2},{"t":9000,"at":3},{"t":4,"at":4},{"t":5,"at":5}])",
                                    {{"on_end", "hold"}})),
                ElementsAre("future_timestamp", "rejected_records", "dropped_events"));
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

TEST(Doctor, FindsAWrongClockThatSendsOftenFromTheFirstRecordOrToTheLast) {
    for (const int phase : {0, 4}) {
        std::vector<Spelt> records;
        records.reserve(300);
        for (int index = 0; index < 300; ++index)
            records.push_back({0, index + (index % 5 == phase ? 86'400.0 : 0), index % 5 == phase ? "bad" : "good"});
        const Finding finding =
            diagnose(studiedRecords(records, {{"inputs[0].arrival_field", ""}}).copy()).value().findings.at(0);
        EXPECT_EQ(finding.code, "future_timestamp");
        EXPECT_EQ(finding.size, 60);
        EXPECT_EQ(finding.effect.value().after.lost(), 0);
        EXPECT_EQ(finding.effect.value().after.of(Fate::Filtered), phase == 0 ? 60 : 0);
    }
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
    EXPECT_EQ(diagnose(RunCopy(inPause))->findings.at(0).code, "stalled_watermark");
}

TEST(Doctor, CuresAnEmptyPartitionBesideABacklog) {
    expectCured(
        withRecords(
            R"([{"t":1,"at":100,"p":0},{"t":50,"at":100,"p":0},{"t":104,"at":104,"p":0},{"t":110,"at":110,"p":0}])",
            {{"inputs[0].partition_field", "p"}, {"inputs[0].partitions", "0,1"}}),
        "blocking_partition");
}

TEST(Doctor, CuresASkippedJoin) {
    expectCured(withRecords(R"([{"t":1,"at":1}])",
                            {{"inputs[1]", R"({"name":"b","type":"inline","records":[],"time_field":"t"})"},
                             {"join.query", R"(SELECT * FROM "in", b)"},
                             {"join.on_missing", "skip"}}),
                "join_input_missing");
}

/// A CSV file of times in seconds from a day in 2026, without arrival times.
class DoctorOfFile : public testing::Test {
protected:
    std::vector<Finding> findingsOf(const std::vector<std::int64_t>& seconds, Edits edits = {}) {
        std::string text = "ts\n";
        for (const std::int64_t second : seconds)
            text += std::to_string(kDayStart + second) + "\n";
        edits.emplace_back("inputs[0].path", m_folder.write("in.csv", text));
        Studied studied(R"({"inputs": [{"time_field": "ts", "time_unit": "s"}], "time": "event",
                            "window": {"size": "10s"}})",
                        edits);
        std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
        for (const Finding& finding : findings) {
            if (finding.fix) {
                EXPECT_EQ(finding.effect->after, studied.edited(finding.fix->edits).counts()) << finding.code;
            }
        }
        return findings;
    }

    static std::vector<std::int64_t> rising(std::int64_t from, std::int64_t count,
                                            std::vector<std::int64_t> before = {}) {
        for (std::int64_t index = 0; index < count; ++index)
            before.push_back(from + 5 * index);
        return before;
    }

    static constexpr std::int64_t kDayStart = 1'772'452'800;
    TemporaryFolder m_folder;
};

TEST_F(DoctorOfFile, BlamesTheOrderOfAFileAndOffersNoLateness) {
    const std::vector<std::int64_t> inOrder = rising(0, 300);
    std::vector<std::int64_t> shuffled = inOrder;
    std::ranges::shuffle(shuffled, std::mt19937(1));
    for (const auto& seconds : {std::vector(inOrder.rbegin(), inOrder.rend()), rising(1, 100, rising(0, 100)),
                                rising(0, 100, rising(600, 100)), shuffled}) {
        const std::vector<Finding> findings = findingsOf(seconds);
        ASSERT_EQ(findings.size(), 2);
        EXPECT_EQ(findings[0].code, "read_order");
        EXPECT_THAT(findings[0].text, HasSubstr("reads a backlog"));
        EXPECT_EQ(findings[0].effect->after.lost(), 0);
        EXPECT_FALSE(findings[1].fix);
    }
}

TEST_F(DoctorOfFile, TakesASenderThatCatchesUpForLateData) {
    EXPECT_EQ(findingsOf(rising(300, 300, rising(0, 20, rising(0, 60)))).front().code, "dropped_events");
}

TEST_F(DoctorOfFile, FindsAStretchOfFutureTimesWhereverItLies) {
    constexpr std::int64_t kMonth = 2'592'000;
    for (const std::int64_t before : {0, 40}) {
        const Finding finding = findingsOf(rising(5 * before, 60, rising(kMonth, 12, rising(0, before)))).front();
        EXPECT_EQ(finding.code, "future_timestamp");
        EXPECT_THAT(finding.text,
                    testing::AllOf(HasSubstr("2026-04-01"), HasSubstr("2026-03-02"), HasSubstr("12 events")));
        // With nothing before them and no arrival, only a literal time could tell them, and that fails tomorrow.
        if (before == 0)
            EXPECT_THAT(finding.advice, HasSubstr("set the arrival field"));
        else
            EXPECT_EQ(finding.effect.value().after.lost(), 0);
    }
}

TEST_F(DoctorOfFile, AsksNoLatenessForATimeOfZero) {
    std::vector<std::int64_t> seconds = rising(0, 40);
    seconds[10] = -kDayStart;
    seconds[30] = 131;
    const std::vector<Finding> findings = findingsOf(seconds);
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[0].code, "bad_timestamp");
    EXPECT_EQ(describeEffect(findings[0].effect.value()),
              "With the fix, 1 event is lost instead of 2. It filters out 1 record.");
    EXPECT_THAT(findings[1].fix.value().edits, testing::Contains(testing::Pair("allowed_lateness", "10s")));
}

TEST(Doctor, BlamesAClockOnlyForWhatItsFixKeeps) {
    Studied studied = studiedRecords({{1, 1}, {12, 12}, {13, 2}, {14, 9000}, {15, 15}, {16, 16}, {17, 17}});
    const std::vector<Finding> findings = diagnose(studied.copy()).value().findings;
    EXPECT_EQ(describeEffect(findings.at(0).effect.value()), "With the fix, 1 event is lost instead of 4.");
    EXPECT_THAT(findings.at(1).text, HasSubstr("1 is still lost"));
}

TEST(Doctor, ProposesNoIdleTimeoutThatLosesThePartitionsEvents) {
    Studied studied = studiedRecords({{1, 1, "a", 1}, {2, 2}, {12, 12}, {25, 25}, {38, 38}, {39, 3, "a", 1}},
                                     {{"inputs[0].partition_field", "p"}});
    const Diagnosis diagnosis = diagnose(studied.copy()).value();
    EXPECT_EQ(diagnosis.findings.at(0).code, "blocking_partition");
    EXPECT_FALSE(diagnosis.findings.at(0).fix);
    EXPECT_THAT(diagnosis.remedy.fix.edits, testing::IsEmpty());
}

TEST(Doctor, LeavesFilteredRecordsOutOfTheShareLost) {
    Studied studied = studiedRecords({{1, 1}, {2, 2, "b"}, {3, 3, "b"}, {9, 9}, {10, 2}}, {{"filter", "k = 'a'"}});
    EXPECT_EQ(diagnose(studied.copy()).value().findings.at(0).title, "1 of 3 events was dropped");
}

TEST(Doctor, NamesEachFieldThatNoRecordHas) {
    const std::string records = R"([{"t":1,"at":1,"device":"a","value":null},{"t":2,"at":2,"rare":1}])";
    expectCured(withRecords(records, {{"group_by", "devcie"}}), "missing_field");
    EXPECT_THAT(codesOf(withRecords(records, {{"aggregates", "sum(valeu)"}, {"filter", "sight IS NULL"}})),
                ElementsAre("missing_field", "missing_field"));
    EXPECT_THAT(codesOf(withRecords(records, {{"aggregates", "sum(value)"}, {"group_by", "rare"}})), ElementsAre());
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
