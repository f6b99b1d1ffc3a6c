#include "analysis/doctor/doctor.h"
#include "formats/records/record_decoder.h"
#include "runtime/feed.h"
#include "runtime/studied.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

/// A journal of a broker's partitions 0 and 1, which a test spells out. Times are seconds.
class Backlog : public testing::TestWithParam<std::string> {
protected:
    void record(double arrival, double time, int partition) {
        m_batch.raw.add({.text = "{}",
                         .received = atSecond(arrival),
                         .envelope = {.topic = "t", .partition = partition, .timestamp = atSecond(time)}});
    }

    void mark(double at, MarkKind kind, int partition = 0, std::string note = {}) {
        m_batch.raw.addMark(
            {{.at = atSecond(at), .kind = kind, .note = std::move(note)}, brokerPartitionName("t", partition)});
    }

    void SetUp() override {
        mark(0, MarkKind::PartitionAnnounced, 0);
        mark(0, MarkKind::PartitionAnnounced, 1);
        record(1, 1, 0);
        record(1, 1, 1);
    }

    /// Partition 0 is read far ahead of partition 1.
    void readOneByOne() {
        for (const double second : {30, 31, 32})
            record(second, second, 0);
        record(33, 2, 1);
    }

    RunCopy run(const Edits& edits = {}) {
        Json json = jsonOf(R"({"time": "event", "window": {"size": "5s"}, "watermark": {"idle_timeout": "5s"},
            "inputs": [{"name": "in", "type": "kafka", "brokers": ["b:1"], "topics": ["t"]}]})",
                           edits);
        const Scenario scenario = scenarioOf(json.dump(), {{"engine.type", GetParam()}});
        RecordDecoder decoder{DecodePlan(scenario)};
        decoder.decode(m_batch);
        Journal journal;
        journal.addNames(decoder.takeNewNames());
        journal.append(m_batch);
        tidemark::Run decided(scenario, journal);
        decided.advance(journal);
        return RunCopy(RunView(journal, decided, journal.end()));
    }

    Batch m_batch;
};

TEST_P(Backlog, APartitionThatIsReallySilentBecomesIdle) {
    readOneByOne();
    EXPECT_EQ(run().counts.lost(), 1);
}

TEST_P(Backlog, APartitionWithUnreadRecordsDoesNot) {
    mark(2, MarkKind::PartitionBehind, 1);
    readOneByOne();
    EXPECT_EQ(run().counts.lost(), 0);
    EXPECT_EQ(diagnose(run())->findings.size(), 0);
}

TEST_P(Backlog, SilenceCountsFromWhenTheLastReasonToWaitIsGone) {
    mark(2, MarkKind::InputBehind);
    mark(3, MarkKind::InputDown, 0, "refused");
    mark(4, MarkKind::InputCaughtUp);
    mark(29, MarkKind::InputUp);
    readOneByOne();
    EXPECT_EQ(run().counts.lost(), 0);
    EXPECT_THAT(diagnose(run())->findings,
                testing::Contains(testing::Field(&Finding::title, "Input in was disconnected")));
    record(36, 36, 0);
    record(39, 39, 0);
    record(40, 40, 0);
    mark(41, MarkKind::ClockRan);
    EXPECT_GE(run().watermark, atSecond(39));
}

TEST_P(Backlog, AnInputThatIsDownIsTheOnlyFindingAndHasNoFix) {
    mark(2, MarkKind::InputDown, 0, "Connection refused");
    mark(600, MarkKind::ClockRan);
    const std::vector<Finding> findings = diagnose(run({{"watermark.idle_timeout", "0s"}})).value().findings;
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0].code, "input_down");
    EXPECT_THAT(findings[0].text, testing::HasSubstr("Connection refused"));
    EXPECT_FALSE(findings[0].fix);
}

TEST_P(Backlog, APartitionThatIsGoneHoldsNothingBack) {
    mark(2, MarkKind::PartitionGone, 1);
    record(3, 20, 0);
    mark(4, MarkKind::ClockRan);
    EXPECT_EQ(run({{"watermark.idle_timeout", "0s"}}).counts.fired, 1);
}

INSTANTIATE_TEST_SUITE_P(Engines, Backlog, testing::Values("tidemark", "flink"));

TEST(Feed, SaysThatALiveInputIsBehindBeforeItsClockJumps) {
    Timestamp now = atSecond(100);
    Feed feed = Feed::open(
                    scenarioOf(R"({"inputs": [{"type": "tcp", "listen": "0"}], "window": {"size": "5s"}})"), [] {},
                    [&] { return now; })
                    .value();
    FeedUpdate update;
    feed.read(update);
    now = atSecond(108);
    feed.read(update, true);
    EXPECT_THAT(update.batch.marks, testing::ElementsAre(Mark{.at = atSecond(100), .kind = MarkKind::InputBehind}));
    feed.read(update);
    EXPECT_EQ(update.batch.marks.at(0), (Mark{.at = now, .kind = MarkKind::InputCaughtUp}));
}

} // namespace
} // namespace tidemark
