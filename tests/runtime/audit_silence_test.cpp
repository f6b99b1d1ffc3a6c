#include "runtime/audited.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Studied partitionedUnder(const std::string& engine, const Edits& more = {}) {
    return steadyStream(0, 60, {{"engine.type", engine}, {"inputs[0].partition_field", "p"}}).edited(more);
}

TEST(AuditOfSilence, TakesEveryFormOfAnEmptyOutput) {
    for (const std::string_view text :
         {"", "\n\n", "window_start,n\n", "[]", R"({"type":"summary","records":3,"open_windows":1})"}) {
        const Audited found(partitionedUnder("flink"), text, {{"start", "window_start"}});
        EXPECT_EQ(found.agreement.of, 11) << text;
        EXPECT_THAT(found.kinds(), Each(MismatchKind::Missing));
        EXPECT_THAT(found.verdict, HasSubstr("The job wrote nothing, where the model has results for 11 windows."));
        EXPECT_TRUE(found.hasFailed);
    }
    Studied model = partitionedUnder("flink");
    EXPECT_THAT(Audited(model.edited({}), "").mismatchTable(model.copy(), 1).rows.at(0), testing::Contains("5 events"));
    const TemporaryFolder folder;
    const std::filesystem::path marker = folder.write("_SUCCESS", "");
    EXPECT_TRUE(readJobOutput(inputOfOutput(marker.parent_path()).value(), always).value().isEmpty());
}

TEST(AuditOfSilence, AnOutputThatCannotBeReadIsNotEmpty) {
    EXPECT_THAT(readOutput("{\"start\": 0, \"n\": }\n").error().message, HasSubstr("could not be read"));
}

TEST(AuditOfSilence, SaysWhyAJobWouldWriteNothing) {
    std::vector<std::string> labels;
    for (const Hypothesis& each : Audited(partitionedUnder("flink"), "").hypotheses)
        labels.push_back(each.fix.label);
    EXPECT_THAT(labels, ElementsAre(HasSubstr("4 subtasks for 3 partitions"), HasSubstr("never had a record"),
                                    HasSubstr("longer than the 59"), HasSubstr("read as milliseconds")));
}

TEST(AuditOfSilence, EachHypothesisSilencesTheModel) {
    for (const std::string engine : {"tidemark", "flink", "flink-sql", "spark", "kafka-streams"}) {
        for (const std::string idle : {"0s", "10s"}) {
            const Studied model = partitionedUnder(engine, {{"watermark.idle_timeout", idle}});
            const Audited found(model.edited({}), "");
            EXPECT_THAT(found.hypotheses, testing::Not(IsEmpty())) << engine;
            for (const Hypothesis& each : found.hypotheses) {
                EXPECT_EQ(model.edited(each.fix.edits).counts().fired, 0) << engine << ": " << each.describe();
                EXPECT_FALSE(Audited(model.edited(each.fix.edits), "").hasFailed);
            }
        }
    }
}

TEST(AuditOfSilence, AModelThatIsSilentTooHasNoMismatch) {
    const Audited found(partitionedUnder("flink", {{"engine.parallelism", "4"}}), "");
    EXPECT_EQ(found.verdict, "The job wrote nothing, and neither does the model.");
    EXPECT_FALSE(found.hasFailed);
}

TEST(AuditOfSilence, AWatermarkThatNeverMovesExplainsNoOutputWithRows) {
    for (const std::string onEnd : {"wait", "flush", "hold"}) {
        const Audited found(partitionedUnder("flink", {{"on_end", onEnd}}), "start,n\n" + steadyRows(0, 10));
        EXPECT_TRUE(found.hasFailed);
        for (const Hypothesis& each : found.hypotheses) {
            Studied tried = partitionedUnder("flink", {{"on_end", onEnd}}).edited(each.fix.edits);
            EXPECT_GT(tried.counts().fired, tried.counts().firedAtEnd) << onEnd << ": " << each.describe();
        }
    }
}

} // namespace
} // namespace tidemark
