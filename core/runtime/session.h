#pragma once

#include "history/snapshot.h"
#include "runtime/frame.h"
#include "runtime/intake.h"
#include "runtime/playback.h"
#include "runtime/presenter.h"
#include "runtime/session_recording.h"

#include <set>

#include <functional>
#include <memory>
#include <optional>

namespace tidemark {

/// What one window of the program works on: the inputs, their run, the playhead and the view.
/// It belongs to one thread, works in short slices, and is told how much time has passed.
class Session {
public:
    static constexpr Duration kShortestFrameInterval = 16 * kMillisecond;

    /// `onInput` is called on another thread when `work` has something new to do.
    explicit Session(std::function<void()> onInput, WallClock clock = systemTime)
        : m_onInput(std::move(onInput)), m_wallClock(std::move(clock)) {}
    ~Session() { stopRecording(); }

    /// Starts on a scenario's inputs with an empty journal, paused at its beginning; live ones are followed.
    void open(const Scenario& scenario);
    /// Shows the same moment under an edited scenario.
    void change(const Scenario& scenario);
    /// Discards the journal, and starts on the inputs again.
    void reset();
    void stopReading();
    void fireNow();

    /// Records all that the journal retains, and what follows. The text is from `scenarioToRecord`.
    void startRecording(const std::string& path, std::string_view scenarioText);
    void recordScenario(std::string_view scenarioText);
    void stopRecording();

    /// The whole run so far.
    Snapshot snapshot() const;
    RunCopy copyAtPlayhead() {
        return RunCopy({journal(), *m_run, m_playback.position(), m_presenter.request().timeBase});
    }

    void setPlaying(bool playing);
    /// Plays, and pauses at `stop`. It goes straight to one that lies behind the playhead.
    void playTo(Position stop) { m_playback.playTo(stop); }
    /// Without a speed, one is chosen that suits the windows.
    void setSpeed(std::optional<double> speed);
    void setSkipsSilences(bool skips) { m_playback.setSkipsSilences(skips); }
    void step(Seq records);
    void seekRecord(Seq seq);
    /// From 0 to 1, over the retained records.
    void seekShare(double share);
    void seekEnd();
    void seek(Position position) { m_playback.seek(position); }
    /// Pauses at the next or previous incident, or says that there is none.
    void seekIncident(IncidentKind kind, bool isForward);
    void setPausesOn(IncidentKind kind, bool pauses);
    /// Pins the present scenario as A, beside which later edits are B.
    void setComparing(bool isComparing);
    void setView(ViewRequest request) { m_presenter.setView(std::move(request)); }

    /// Reads and replays for a millisecond or so. False if there was nothing to do.
    bool work();
    void passTime(Duration realTime);
    /// The playhead moves as time passes.
    bool isAnimated() const { return m_run && m_playback.isPlaying() && !m_playback.isAtEnd(); }
    /// Nothing but a live input's clock has moved since the last frame, so the next is in no hurry.
    bool isQuiet() const;
    /// How long the next frame can wait, if no command comes.
    Duration frameInterval() const;
    Frame frame();

private:
    const Journal& journal() const { return m_intake->journal(); }
    void startReading(const Scenario& scenario);
    void startRun(const Scenario& scenario, const EngineOptions& options = {});
    void replay(const Scenario& scenario);
    void decodeAgain(const Scenario& scenario);
    bool wantsInput() const;
    void restoreTriggers();
    void stopAt(const Incident& incident);
    void pauseOnIncidents(Position from);
    Seq oldestNeeded() const;
    void describeInputs(Frame& frame) const;
    bool isComplete() const { return m_intake->isComplete() || m_run->engine().isOverfull(); }
    bool isEndless() const;
    bool isLive() const { return m_run->scenario().isLive(); }
    /// Changes whenever there is more to show than the passing of time.
    std::int64_t activity() const;
    Duration silence() const { return elapsed(journal().after(journal().lastSeq()).clock, journal().end().clock); }
    double speed() const;
    void notify(std::string notice);

    std::function<void()> m_onInput;
    WallClock m_wallClock;
    std::unique_ptr<Intake> m_intake;
    std::unique_ptr<Run> m_run;
    bool m_hasCaughtUp = false;
    /// Manual triggers of an earlier reading of the same inputs, in order, until the new journal reaches them.
    std::vector<Position> m_pendingTriggers;
    SessionRecording m_recording;
    Playback m_playback;
    std::optional<double> m_speed;
    std::set<IncidentKind> m_pausesOn;
    Presenter m_presenter{m_onInput};
    /// What stays on screen while a replay is under way.
    Frame m_shown;
    Incident m_incident;
    std::int64_t m_incidentCount = 0;
    std::int64_t m_shownActivity = 0;
    std::int64_t m_shownNews = 0;
    std::string m_notice;
    std::int64_t m_noticeCount = 0;
};

} // namespace tidemark
