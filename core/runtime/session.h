#pragma once

#include "runtime/presenter.h"
#include "runtime/session_comparison.h"
#include "runtime/session_input.h"
#include "runtime/session_recording.h"
#include "runtime/transport.h"

namespace tidemark {

/// What one window of the program works on. Each of its parts has one job, and the session keeps them in step.
/// It belongs to one thread, works in short slices, and is told how much time has passed.
class Session {
public:
    static constexpr Duration kShortestFrameInterval = 16 * kMillisecond;

    /// `onInput` is called on another thread when `work` has something new to do.
    explicit Session(const std::function<void()>& onInput, WallClock clock = systemTime)
        : m_input(onInput, std::move(clock)), m_presenter(onInput) {}

    SessionInput& input() { return m_input; }
    Transport& transport() { return m_transport; }
    SessionRecording& recording() { return m_recording; }
    SessionComparison& comparison() { return m_comparison; }

    /// Starts on a scenario's inputs with an empty journal, paused at its beginning; live ones are followed.
    void open(const Scenario& scenario);
    /// Shows the same moment under an edited scenario.
    void change(const Scenario& scenario);
    /// Discards the journal, and starts on the inputs again.
    void reset();
    void fireNow();
    /// Shows an exception that a call threw. Until the next edit, the session does nothing but record its journal.
    void fail(const std::exception& fault);
    void setView(ViewRequest request) { m_presenter.setView(std::move(request)); }
    RunCopy copyAtPlayhead() { return RunCopy(viewAtPlayhead()); }

    /// Another picture of the moment on screen.
    Picture draw(const ViewRequest& request) const { return drawPicture(viewAtPlayhead(), request); }
    /// The pinned run at the playhead, while comparing.
    std::optional<RunCopy> pinnedAtPlayhead() const {
        const std::optional<RunView> pinned =
            m_comparison.viewAt(playhead().position(), m_presenter.request().timeBase);
        return pinned ? std::optional<RunCopy>(*pinned) : std::nullopt;
    }

    /// Reads and replays for a millisecond or so. False if there was nothing to do.
    bool work();
    /// Nothing but a live input's clock has moved since the last frame, so the next is in no hurry.
    bool isQuiet() const;
    /// How long the next frame can wait, if no command comes.
    Duration frameInterval() const;
    /// The outline of a long replay is ready, and no frame has been made since. That frame should not wait.
    bool hasNewOutline() const { return m_presenter.hasOutline() && news() != m_shownNews; }
    Frame frame();

private:
    const Journal& journal() const { return m_input.journal(); }
    const Playback& playhead() const { return m_transport.playhead(); }
    RunView viewAtPlayhead() const {
        return {journal(), m_input.run(), playhead().position(), m_presenter.request().timeBase};
    }
    void startAfresh(const Scenario& scenario);
    Frame frameOfFault() const;
    bool wantsInput() const;
    bool isInLongReplay() const;
    Seq oldestNeeded() const;
    /// Changes whenever there is more to show than the passing of time.
    std::int64_t activity() const;
    std::int64_t news() const { return m_presenter.newsCount() + m_transport.incidentCount(); }
    Duration silence() const { return elapsed(journal().after(journal().lastSeq()).clock, journal().end().clock); }

    Notices m_notices;
    SessionInput m_input;
    Transport m_transport{m_input, m_notices};
    SessionRecording m_recording{m_input, m_notices};
    SessionComparison m_comparison{m_input};
    Presenter m_presenter;

    /// What stays on screen while a replay is under way.
    Frame m_shown;
    std::string m_fault;
    std::int64_t m_shownActivity = 0;
    std::int64_t m_shownNews = 0;
};

} // namespace tidemark
