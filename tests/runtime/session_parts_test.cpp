#include "runtime/session.h"
#include "runtime/wakeup.h"
#include "support/scenarios.h"
#include "support/temporary_folder.h"

#include <gmock/gmock.h>

namespace tidemark {
namespace {

/// The parts of a session, without one, on 600 events that have been read and run.
class SessionPart : public testing::Test {
protected:
    SessionPart() {
        m_input.open(scenarioOf(kStragglers));
        catchUp();
    }

    void catchUp() {
        while (!m_input.isComplete() || !m_input.hasCaughtUp()) {
            if (!m_input.work(true))
                m_wakeup.wait(kSecond);
        }
    }

    Wakeup m_wakeup;
    Notices m_notices;
    SessionInput m_input{[this] { m_wakeup.ring(); }, systemTime};
};

TEST_F(SessionPart, TheInputDoesTheLeastThatAnEditNeeds) {
    using Edit = SessionInput::Edit;
    EXPECT_EQ(m_input.editFor(scenarioOf(kStragglers, {{"engine.type", "spark"}})), Edit::Replay);
    EXPECT_EQ(m_input.editFor(scenarioOf(kStragglers, {{"group_by", ""}})), Edit::Reread);
    EXPECT_EQ(m_input.editFor(scenarioOf(kStragglers, {{"inputs[0].seed", "8"}})), Edit::Replace);
    m_input.change(scenarioOf(kStragglers, {{"allowed_lateness", "1m"}}));
    EXPECT_EQ(m_input.journal().lastSeq(), 600);
    catchUp();
    EXPECT_EQ(m_input.run().engine().counts().lost(), 0);
}

TEST_F(SessionPart, TheTransportStepsSeeksAndSaysWhenThereIsNoIncident) {
    Transport transport(m_input, m_notices);
    transport.seekShare(0.5);
    transport.step(-1);
    EXPECT_EQ(transport.playhead().position().seq, 299);
    transport.seekIncident(IncidentKind::Drop, true);
    EXPECT_TRUE(isLost(m_input.run().log().fate(transport.playhead().position().seq)));
    transport.rewind();
    transport.seekIncident(IncidentKind::Drop, false);
    EXPECT_EQ(m_notices.last, "There is no earlier drop");
}

TEST_F(SessionPart, TheRecordingHoldsTheJournalBackUntilItIsWritten) {
    const TemporaryFolder folder;
    SessionRecording recording(m_input, m_notices);
    recording.start(folder.path("run.tidemark"), kStragglers);
    EXPECT_EQ(recording.neededFrom(600), 0);
    while (recording.work()) {
    }
    EXPECT_EQ(recording.neededFrom(600), 600);
    recording.stop();
    EXPECT_EQ(m_notices.last, "Recorded to " + folder.path("run.tidemark"));
}

TEST_F(SessionPart, TheComparisonKeepsItsScenarioThroughEdits) {
    const Counts before = m_input.run().engine().counts();
    SessionComparison comparison(m_input);
    comparison.setOn(true);
    m_input.change(scenarioOf(kStragglers, {{"group_by", ""}}));
    catchUp();
    EXPECT_FALSE(comparison.viewAt(m_input.journal().end(), TimeBase::Utc));
    while (comparison.work(0)) {
    }
    EXPECT_EQ(comparison.viewAt(m_input.journal().end(), TimeBase::Utc)->engine.counts(), before);
    EXPECT_NE(m_input.run().engine().counts(), before);
}

} // namespace
} // namespace tidemark
