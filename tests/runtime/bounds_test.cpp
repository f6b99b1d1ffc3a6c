#include "runtime/background.h"
#include "runtime/driven_session.h"
#include "runtime/studied.h"
#include "runtime/worker.h"
#include "sql/guarded_database.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <future>

namespace tidemark {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Each record makes thousands of results.
const Edits kDearRecords{
    {"inputs[0].rate", "0.001"}, {"window.type", "sliding"}, {"window.size", "1h"}, {"window.slide", "1s"}};

TEST(Bounds, ASliceOfReplayIsMeasuredByItsWork) {
    const Scenario scenario = scenarioOf(kStragglers, kDearRecords);
    const Journal journal = readJournal(scenario);
    tidemark::Run run(scenario, journal);
    EXPECT_FALSE(run.advance(journal, 16'384));
    EXPECT_LT(run.head().seq, 10);
}

TEST(Bounds, TooManyResultsStopTheRunAndAnEditShowsTheWholeInputAgain) {
    Edits edits = kDearRecords;
    edits.emplace_back("limits.max_results", "5000");
    DrivenSession session(scenarioOf(kStragglers, edits));
    EXPECT_LT(session.settleAtEnd().counts.records, 20);
    EXPECT_THAT(session.frame().errors, ElementsAre(HasSubstr("raise limits.max_results")));
    session.change(scenarioOf(kStragglers, {kDearRecords.front()}));
    EXPECT_EQ(session.settle().counts.records, 600);
}

TEST(Bounds, AReplayIsDimmedShowsProgressAndCanBeCancelled) {
    DrivenSession session(scenarioOf(kStragglers, {kDearRecords.front()}));
    session.settleAtEnd();
    session.change(scenarioOf(kStragglers, kDearRecords));
    session.work();
    const Frame during = session.frame();
    EXPECT_TRUE(during.isStale && during.isReplaying && during.progress);
    session.input().cancelReplay();
    EXPECT_LT(session.settle().counts.records, 20);
    EXPECT_THAT(session.frame().errors, ElementsAre(HasSubstr("cancelled")));
}

TEST(Bounds, ALongReplayShowsWhatItHasSoFar) {
    const Edits many{{"inputs[0].count", "600000"}, {"inputs[0].rate", "1000"}};
    DrivenSession session(scenarioOf(kStragglers, many));
    session.transport().seekEnd();
    while (!session.input().isComplete() || !session.input().hasCaughtUp())
        session.work();
    const TimeSpan range = session.frame().picture->timeline.range;
    // No outline suits an early trigger.
    session.change(scenarioOf(kStragglers, {many[0], many[1], {"allowed_lateness", "1m"}, {"trigger.count", "5000"}}));
    session.work();
    const Frame during = session.frame();
    EXPECT_TRUE(during.isUnfinished && during.isStale);
    EXPECT_EQ(during.picture->counts.records, session.input().run().head().seq);
    EXPECT_EQ(during.picture->counts.lost(), 0);
    EXPECT_EQ(during.picture->timeline.range, range);
    while (!session.input().hasCaughtUp())
        session.work();
    EXPECT_FALSE(session.frame().isUnfinished);
}

/// Each key has one event, but for "old", which has one now and then.
Scenario requestsIn(const TemporaryFolder& folder, int count, const char* engine) {
    std::string text;
    for (int line = 0; line < count; ++line)
        text += fmt::format("{{\"ts\":{},\"id\":\"{}\"}}\n", line, line % 50'000 == 7 ? "old" : std::to_string(line));
    return scenarioOf(R"({"inputs": [{"time_field": "ts", "time_unit": "ms"}], "time": "event", "group_by": ["id"],
                          "window": {"size": "1s"}, "limits": {"max_history": 10000}})",
                      {{"inputs[0].path", folder.write("requests.jsonl", text)},
                       {"engine.type", engine},
                       {"engine.repartition", "3"}});
}

TEST(Bounds, TheIdsOfForgottenKeysAreUsedAgain) {
    const TemporaryFolder folder;
    for (const char* engine : {"tidemark", "kafka-streams"}) {
        DrivenSession session(requestsIn(folder, 300'000, engine));
        session.transport().seekEnd();
        while (!session.input().isComplete() || !session.input().hasCaughtUp())
            session.work();
        session.frame();
        const RunCopy run = session.copyAtPlayhead();
        EXPECT_LT(run.journal.names().keyCount(), 150'000);
        EXPECT_EQ(run.counts.fired, 300'000);
        for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
            const FiringFacts& firing = run.log.firings()[id];
            ASSERT_EQ(run.journal.names().keyLabel(firing.key), std::to_string(toMicros(firing.first) / 1000));
        }
    }
}

TEST(Bounds, WorkThatThrowsOnAnotherThreadThrowsWhereItIsCollected) {
    std::promise<void> done;
    Background<int> work([&] { done.set_value(); });
    work.start([](const Progress&) -> int { throw std::bad_alloc(); });
    done.get_future().wait();
    EXPECT_THROW(work.collect(), std::bad_alloc);
    EXPECT_FALSE(work.isBusy());
}

TEST(Bounds, AnExceptionWhileReadingEndsTheInputWithAnError) {
    Wakeup wakeup;
    Intake intake(
        scenarioOf(kStragglers), [&] { wakeup.ring(); }, []() -> Timestamp { throw std::runtime_error("no clock"); });
    while (!intake.takeUpdate())
        wakeup.wait(kSecond);
    EXPECT_TRUE(intake.isComplete());
    EXPECT_EQ(intake.errors().at(0).message, "reading stopped: no clock");
}

TEST(Bounds, OneJoinsMemoryLimitIsNotAnothers) {
    GuardedDatabase roomy({.maxMebibytes = 256});
    GuardedDatabase tight({.maxMebibytes = 1});
    const std::string fill = "CREATE TABLE t AS SELECT printf('%.*c', 8000000, 'x')";
    EXPECT_TRUE(roomy.execute(fill));
    EXPECT_FALSE(tight.execute(fill));
    EXPECT_TRUE(tight.execute("CREATE TABLE small (v)"));
}

class WorkerThread : public testing::Test {
protected:
    template <typename Predicate>
    Frame frameThat(Predicate isWanted) {
        for (;; m_wakeup.wait(kSecond)) {
            if (const std::shared_ptr<const Frame> frame = m_worker.takeFrame(); frame && isWanted(*frame))
                return *frame;
        }
    }

    Wakeup m_wakeup;
    Worker m_worker{[this] { m_wakeup.ring(); }};
};

TEST_F(WorkerThread, ShowsAnExceptionAndCanStillSaveTheRecords) {
    const TemporaryFolder folder;
    m_worker.post([](Session& session) {
        session.open(scenarioOf(kStragglers));
        session.transport().seekEnd();
    });
    frameThat([](const Frame& frame) { return frame.isSettled; });
    m_worker.post([](Session&) { throw std::runtime_error("a fault"); });
    EXPECT_THAT(frameThat([](const Frame& frame) { return !frame.errors.empty(); }).errors,
                ElementsAre(HasSubstr("the run stopped: a fault")));
    m_worker.post([&](Session& session) {
        session.recording().start(folder.path("r"), kStragglers);
        session.recording().stop();
    });
    frameThat([](const Frame& frame) { return frame.noticeCount > 0; });
    const Scenario replay =
        scenarioOf(R"({"window": {"size": "1s"}, "inputs": [{"type": "recording", "name": "sensors"}]})",
                   {{"inputs[0].path", folder.path("r")}});
    EXPECT_EQ(readJournal(replay).lastSeq(), 600);
}

TEST_F(WorkerThread, DropsAWaitingEditOnlyIfNothingComesBetweenItAndTheNext) {
    std::promise<void> allPosted;
    std::string order;
    m_worker.post([&](Session&) { allPosted.get_future().wait(); });
    std::int64_t count = 0;
    for (const char name : std::string_view("12C3"))
        count = m_worker.post([&order, name](Session&) { order += name; },
                              name == 'C' ? Worker::Topic::None : Worker::Topic::Scenario);
    allPosted.set_value();
    frameThat([&](const Frame& frame) { return frame.commandCount == count; });
    EXPECT_EQ(order, "2C3");
}

} // namespace
} // namespace tidemark
