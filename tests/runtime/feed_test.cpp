#include "runtime/printed_run.h"
#include "support/scenarios.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

TEST(Feed, MergesByArrivalAndGivesTiesToTheFirstInput) {
    const Journal journal = readJournal(scenarioOf(R"({"window": {"size": "1s"}, "inputs": [
        {"name": "a", "type": "inline", "arrival_field": "at", "time_unit": "ms", "records": [{"at": 2}, {"at": 5}]},
        {"name": "b", "type": "inline", "arrival_field": "at", "time_unit": "ms",
         "records": [{"at": 1}, {"at": 2}, {"at": 5}, {"at": 9}]}]})"));
    std::vector<InputId> inputs;
    for (Seq seq = 1; seq <= journal.lastSeq(); ++seq)
        inputs.push_back(journal.event(seq).input);
    EXPECT_THAT(inputs, testing::ElementsAre(1, 0, 1, 0, 1, 1));
    ASSERT_EQ(journal.marks().size(), 2);
    EXPECT_EQ(journal.marks().front().after, 4);
}

TEST(Feed, MergesInputsOfManyBatches) {
    const Journal journal = readJournal(scenarioOf(R"({"window": {"size": "1s"}, "inputs": [
        {"name": "a", "type": "generator", "rate": 1000, "count": 20000},
        {"name": "b", "type": "generator", "rate": 300, "count": 9000}]})"));
    ASSERT_EQ(journal.lastSeq(), 29'000);
    for (Seq seq = 1; seq <= journal.lastSeq(); ++seq)
        ASSERT_EQ(journal.event(seq).arrival, journal.raw(seq).received) << seq;
}

TEST(Feed, ReportsAnInputThatCannotBeOpened) {
    BlockingIntake intake(scenarioOf(R"({"window": {"size": "1s"}, "inputs": [{"path": "/no/such.csv"}]})"));
    intake.readToEnd();
    ASSERT_EQ(intake.errors().size(), 1);
    EXPECT_THAT(intake.errors().front().message, testing::HasSubstr("/no/such.csv"));
}

TEST(Filter, TellsIdsOfSixtyFourBitsFromTheirNeighbours) {
    const auto kept = [](const std::string& filter) {
        const Journal journal =
            readJournal(scenarioOf(R"({"window": {"size": "1s"}, "inputs": [{"type": "inline", "records": [
            {"id": 1234567890123456789}, {"id": "1234567890123456790"}, {"id": 18446744073709551615}]}]})",
                                   {{"filter", filter}}));
        std::string places;
        for (Seq seq = 1; seq <= journal.lastSeq(); ++seq)
            places += journal.event(seq).kind == EventKind::Data ? std::to_string(seq) : "";
        return places;
    };
    EXPECT_EQ(kept("id = 1234567890123456790"), "2");
    EXPECT_EQ(kept("id % 2 = 1"), "13");
    EXPECT_EQ(kept("id - 1 = 1234567890123456788 OR id = 18446744073709551614"), "1");
    EXPECT_EQ(kept("id LIKE '%789'"), "1");
}

TEST(Replay, BatchSizeChangesNoByte) {
    const Scenario scenario = scenarioOf(kStragglers, {{"watermark.interval", "200ms"}, {"trigger.delay", "2s"}});
    const Journal journal = readJournal(scenario);
    const std::string whole = printRun(scenario, journal);
    EXPECT_THAT(whole, testing::HasSubstr(R"("type":"dropped")"));
    for (const Seq stride : {1, 7, 599})
        EXPECT_EQ(printRun(scenario, journal, stride), whole) << stride;
}

} // namespace
} // namespace tidemark
