#include "formats/recording/recorded_scenario.h"
#include "runtime/driven_session.h"
#include "runtime/printed_run.h"
#include "runtime/run_export.h"
#include "support/loopback_client.h"
#include "support/scenarios.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

#include <atomic>

namespace tidemark {
namespace {

constexpr std::string_view kListener = R"({"inputs": [{"name": "in", "type": "tcp", "listen": "0"}],
                                           "window": {"size": "5s"}})";

class LiveSession : public testing::Test {
protected:
    Frame send(std::string_view lines) {
        m_sent += std::ranges::count(lines, '\n');
        m_client.send(lines);
        return m_session.workUntil([&](const Frame& frame) { return !frame.isStale && frame.records == m_sent; });
    }

    Frame pass(Duration span) {
        const Timestamp now = m_now = m_now.load() + span;
        return m_session.workUntil([&](const Frame& frame) { return frame.picture->position.clock == now; });
    }

    static bool isListening(const Frame& frame) { return !frame.inputs.empty() && frame.inputs[0].hasBeenLive; }

    std::atomic<Timestamp> m_now = fromMillis(1'000'000);
    DrivenSession m_session{scenarioOf(kListener), [this] { return m_now.load(); }};
    LoopbackClient m_client{m_session.workUntil(isListening).inputs[0].detail};
    Seq m_sent = 0;
    TemporaryFolder m_folder;
};

TEST_F(LiveSession, TheClockRunsThroughSilence) {
    EXPECT_EQ(send("{}\n{}\n").inputs[0].state, InputState::Live);
    EXPECT_EQ(pass(5 * kSecond - Duration(1)).picture->counts.fired, 0);
    const Frame frame = pass(Duration(1));
    EXPECT_EQ(frame.picture->counts.fired, 1);
    EXPECT_EQ(frame.inputs[0].state, InputState::Idle);
    EXPECT_TRUE(m_session.isQuiet());
}

TEST_F(LiveSession, PausingTheViewDoesNotPauseTheInput) {
    send("{}\n");
    m_session.transport().setPlaying(false);
    pass(kZeroDuration);
    m_now = m_now.load() + kSecond;
    EXPECT_EQ(send("{}\n{}\n").picture->counts.records, 1);
    m_session.transport().seekEnd();
    EXPECT_EQ(m_session.frame().picture->counts.records, 3);
}

TEST_F(LiveSession, ANewKeyDecodesTheJournalAgainAndKeepsTheConnection) {
    send("{\"k\":1}\n{\"k\":2}\n");
    m_session.change(scenarioOf(kListener, {{"group_by", "k"}}));
    m_session.change(scenarioOf(kListener, {{"group_by", "k"}, {"aggregates", "sum(k)"}}));
    EXPECT_EQ(send("{\"k\":3}\n").picture->counts.openWindows, 3);
}

TEST_F(LiveSession, ARecordingHasThePastTheTriggersAndTheClock) {
    send("{}\nbroken\n");
    pass(kSecond);
    m_session.fireNow();
    m_session.recording().start(m_folder.path("r"), scenarioToRecord(Json::parse(kListener), scenarioOf(kListener)));
    pass(kSecond);
    send("{}\n{}\n");
    pass(kSecond);
    m_session.transport().seekRecord(3);
    m_session.fireNow();
    m_session.transport().seekEnd();
    pass(10 * kSecond);
    m_session.recording().stop();

    const std::string live = printRun(scenarioOf(kListener), m_session.input().snapshot().journal);
    const Scenario replay = parseScenario(loadReplayScenario(m_folder.path("r")).value(), m_folder.path())->scenario;
    EXPECT_EQ(printRun(replay, readJournal(replay)), live);
    EXPECT_THAT(live, testing::HasSubstr(R"("fired":3,)"));
}

TEST_F(LiveSession, AFullDiskStopsTheRecordingButNotTheRun) {
    m_session.recording().start("/dev/full", "{}");
    const Frame frame = send("{}\n");
    EXPECT_FALSE(frame.isRecording);
    EXPECT_THAT(frame.errors, testing::ElementsAre(testing::HasSubstr("/dev/full: No space left")));
}

TEST_F(LiveSession, ExportsResultsAndLossesApart) {
    send("{}\n=cmd()\n");
    pass(kMinute);
    const Snapshot run = m_session.input().snapshot();
    ASSERT_TRUE(exportRun(run, {.only = RecordChoice::Results}, m_folder.path("results")));
    ASSERT_TRUE(exportRun(run, {.format = OutputFormat::Csv, .only = RecordChoice::Lost}, m_folder.path("lost")));
    EXPECT_THAT(m_folder.read("results"), testing::MatchesRegex("\\{\"type\":\"fired\"[^\n]*\n"));
    EXPECT_THAT(m_folder.read("lost"), testing::MatchesRegex("type,[^\n]*,delay_s\nrejected,[^\n]*,'=cmd\\(\\),\n"));
    EXPECT_FALSE(exportRun(run, {}, m_folder.path("results"), [](double) { return false; }));
    EXPECT_THAT(m_folder.read("results"), testing::HasSubstr("fired"));
}

} // namespace
} // namespace tidemark
