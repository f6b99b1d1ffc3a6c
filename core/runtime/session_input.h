#pragma once

#include "analysis/run_copy.h"
#include "history/run.h"
#include "history/snapshot.h"
#include "runtime/frame.h"
#include "runtime/intake.h"

#include <future>
#include <memory>

namespace tidemark {

class JobRerun;

/// A session's inputs, the journal that they fill, and the run of the present scenario over it.
class SessionInput {
public:
    /// What it takes to show an edited scenario.
    enum class Edit {
        /// The decoded records stay as they are.
        Replay,
        /// The live sources stay open, and the journal's text is decoded again.
        Decode,
        /// The same stored records are read again.
        Reread,
        /// The sources are others, so the journal is discarded.
        Replace
    };

    /// `onInput` is called on another thread when `work` has something new to do.
    SessionInput(std::function<void()> onInput, WallClock clock)
        : m_onInput(std::move(onInput)), m_wallClock(std::move(clock)) {}

    /// Starts on a scenario's inputs with an empty journal.
    void open(const Scenario& scenario);
    Edit editFor(const Scenario& scenario) const;
    void change(const Scenario& scenario);
    /// Every input ends where it stands.
    void stopReading() { m_intake->endInputs(); }
    /// A replay that is under way stops where it stands.
    void cancelReplay() {
        m_rerun.reset();
        if (!m_hasCaughtUp)
            m_run->cancel();
    }

    static bool readsSameSources(const Scenario& first, const Scenario& second);

    /// Adds a manual trigger. True if it lies in the run's past, so that the run starts again.
    bool addTrigger(Position position);

    /// Takes the next records if `wantsMore`, and replays for a millisecond or so. False if there was nothing to do.
    bool work(bool wantsMore);
    /// Forgets what is beyond the history cap, but nothing after `keepFrom`.
    void trim(Seq keepFrom);

    /// Until this is true, no other question may be asked of this object.
    bool isOpen() const { return m_run != nullptr; }
    const Intake& intake() const { return *m_intake; }
    const Journal& journal() const { return m_intake->journal(); }
    Run& run() const { return *m_run; }
    const Scenario& scenario() const { return m_run->scenario(); }
    /// The whole run so far.
    Snapshot snapshot() const;
    /// As far as the run has come, wherever the playhead is.
    RunCopy wholeRun();
    bool hasCaughtUp() const { return m_hasCaughtUp; }
    /// The run is no replay any more. If it is behind, that is only by a burst of live records.
    bool isFollowing() const { return m_hasEverCaughtUp && isLive() && !isComplete(); }
    /// A job that has failed takes no more records, but up to the history cap they are kept for the mended script.
    bool isComplete() const {
        const bool keepsReading =
            m_run->hasJobFailed() && journal().lastSeq() - m_run->earliest().seq < scenario().maxHistory;
        return m_intake->isComplete() || (m_run->hasStopped() && !keepsReading);
    }
    bool isLive() const { return scenario().isLive(); }
    /// A generator that never ends is among the inputs.
    bool isEndless() const;
    /// Fills in what a frame says of the inputs and of the replay's progress.
    void describe(bool isReading, Frame& frame) const;

private:
    void startReading(const Scenario& scenario);
    void startRun(const Scenario& scenario, const EngineOptions& options = {});
    void startReplay(const Scenario& scenario);
    void continueRerun();
    void dispose(std::shared_ptr<void> state);
    void keepTriggers();
    void restoreTriggers();

    std::function<void()> m_onInput;
    WallClock m_wallClock;
    std::unique_ptr<Intake> m_intake;
    std::unique_ptr<Run> m_run;
    /// While it is under way, `m_run` stays at its start.
    std::shared_ptr<JobRerun> m_rerun;
    /// A long run takes too long to free for an edit to wait for that.
    std::vector<std::future<void>> m_disposals;
    bool m_hasCaughtUp = false;
    bool m_hasEverCaughtUp = false;
    /// Manual triggers of an earlier reading of the same inputs, in order, until the new journal reaches them.
    std::vector<Position> m_pendingTriggers;
};

} // namespace tidemark
