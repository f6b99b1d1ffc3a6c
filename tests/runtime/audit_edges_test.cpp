#include "runtime/audited.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const Edits kUnderFlink{{"engine.type", "flink"}};

TEST(AuditOfAStretch, WindowsBeyondTheInputAreOutside) {
    const Audited found(steadyStream(100, 120), "start,n\n" + steadyRows(50, 200));
    EXPECT_THAT(found.mismatches, IsEmpty());
    EXPECT_EQ(found.agreement.matched, 4);
    EXPECT_EQ(found.agreement.outside, 26);
    EXPECT_THAT(found.verdict, HasSubstr("does not span 26 windows"));
}

TEST(AuditOfAStretch, AWindowThatIsCutIsOutside) {
    for (const Edits& edits : {Edits(), kUnderFlink}) {
        const Audited found(steadyStream(102, 118, edits), "start,n\n" + steadyRows(90, 130));
        EXPECT_THAT(found.mismatches, IsEmpty());
        EXPECT_EQ(found.agreement.matched, 2);
        EXPECT_EQ(found.agreement.outside, 6);
    }
}

TEST(AuditOfAStretch, AnEdgeExcusesOnlyMoreEvents) {
    const Audited found(steadyStream(102, 118), "start,n\n" + steadyRows(90, 130) + "100,2\n105,6\n115,2\n");
    EXPECT_THAT(found.kinds(), ElementsAre(MismatchKind::Different, MismatchKind::Different, MismatchKind::Different));
}

TEST(AuditOfAStretch, AnInputIsWholeUnlessTheOutputGoesBeyondIt) {
    const Audited found(steadyStream(102, 118), "start,n\n" + steadyRows(100, 120));
    EXPECT_THAT(found.kinds(), ElementsAre(MismatchKind::Different, MismatchKind::Different));
}

TEST(AuditOfAStretch, AStragglerAtTheFrontDoesNotMakeItsWindowSpanned) {
    std::vector<Spelt> records{{100, 100}, {100.5, 62}};
    for (int second = 101; second < 200; ++second)
        records.push_back({static_cast<double>(second), static_cast<double>(second)});
    const Audited found(studiedRecords(records, {{"group_by", "[]"}, {"watermark.max_out_of_orderness", "1m"}}),
                        "start,n\n" + steadyRows(0, 200));
    EXPECT_THAT(found.mismatches, IsEmpty());
    EXPECT_EQ(found.agreement.matched, 20);
}

TEST(AuditOfAStretch, ASessionThatIsCutIsOutside) {
    const Edits sessions{{"window", R"({"type": "session", "gap": "3s"})"}};
    const Audited found(studiedRecords({{10, 10}, {11, 11}, {20, 20}, {30, 30}}, sessions),
                        "k,start,end,n\na,8,14,3\na,20,23,1\na,30,35,2\n");
    EXPECT_THAT(found.mismatches, IsEmpty());
    EXPECT_EQ(found.agreement.matched, 1);
    EXPECT_EQ(found.agreement.outside, 2);
}

TEST(AuditOfAStretch, AnInputInNoOrderOfTimeExcusesNothing) {
    std::vector<Spelt> newestFirst;
    for (int second = 0; second < 200; ++second)
        newestFirst.push_back({200.0 + second, 199.0 - second});
    const Audited found(studiedRecords(newestFirst, {{"group_by", "[]"}}), "start,n\n" + steadyRows(-50, 200));
    EXPECT_GT(found.mismatches.size(), 30U);
}

TEST(AuditOfAStretch, AnOutputOfAnotherTimeProvesNothing) {
    const Audited found(steadyStream(100, 103, {{"engine.type", "kafka-streams"}}), "start,n\n" + steadyRows(500, 510));
    EXPECT_THAT(found.mismatches, IsEmpty());
    EXPECT_THAT(found.verdict, HasSubstr("nothing is proven"));
    EXPECT_TRUE(found.hasFailed);
}

TEST(AuditOfOpenWindows, AreComparedAsTheyStand) {
    const auto withLast = [](const std::string& row) {
        return Audited(steadyStream(0, 18, kUnderFlink), "start,n\n" + steadyRows(0, 15) + row);
    };
    EXPECT_EQ(withLast("").agreement.of, 3);
    const Audited same = withLast("15,3\n");
    EXPECT_EQ(same.agreement.matched, 4);
    EXPECT_THAT(same.verdict, HasSubstr("1 window that the model still has open"));
    const Audited more = withLast("15,5\n");
    EXPECT_FALSE(more.hasFailed);
    EXPECT_EQ(more.agreement.outside, 1);
    EXPECT_THAT(withLast("15,2\n").kinds(), ElementsAre(MismatchKind::Different));
}

TEST(AuditOfOpenWindows, OneThatFiresAfterTheLastRecordMayHaveMoreInTheJob) {
    std::vector<Spelt> records;
    for (const int second : {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 10, 15})
        records.push_back({static_cast<double>(records.size()), static_cast<double>(second)});
    const Audited found(
        studiedRecords(records, {{"group_by", "[]"}, {"engine.type", "spark"}, {"engine.batch_interval", "1s"}}),
        "start,n\n" + steadyRows(0, 30) + "10,6\n");
    EXPECT_THAT(found.mismatches, IsEmpty());
}

TEST(AuditOfOpenWindows, OneIsMissingIfTheJobWroteALaterOne) {
    const Edits patient{{"engine.type", "flink"}, {"watermark.max_out_of_orderness", "8s"}};
    const Audited found(steadyStream(0, 20, patient), "start,n\n0,5\n5,5\n15,5\n");
    EXPECT_THAT(found.kinds(), ElementsAre(MismatchKind::Missing));
}

} // namespace
} // namespace tidemark
