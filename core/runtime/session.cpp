#include "runtime/session.h"

#include "model/text.h"

namespace tidemark {
namespace {

/// An endless generator is read only this far beyond the playhead.
constexpr Seq kEndlessLookahead = 512;

} // namespace

void Session::open(const Scenario& scenario) {
    m_transport.rewind();
    startAfresh(scenario);
}

void Session::startAfresh(const Scenario& scenario) {
    m_fault.clear();
    m_recording.finishJournal();
    m_comparison.setOn(false);
    m_presenter.forgetJournal();
    m_input.open(scenario);
    if (m_input.isLive())
        m_transport.seekEnd();
}

void Session::change(const Scenario& scenario) {
    if (!m_input.isOpen()) {
        open(scenario);
        return;
    }
    const SessionInput::Edit edit = m_input.editFor(scenario);
    if (edit == SessionInput::Edit::Replace) {
        if (m_input.isLive()) {
            m_notices.add(fmt::format("The input changed: {} discarded", countOf(journal().lastSeq(), "event")));
            m_transport.seek({});
        }
        startAfresh(scenario);
        return;
    }
    if (edit == SessionInput::Edit::Reread)
        m_recording.stop();
    m_fault.clear();
    m_input.change(scenario);
    m_presenter.forgetRun();
    if (edit == SessionInput::Edit::Replay && playhead().isAtEnd() && m_input.isComplete() && isInLongReplay() &&
        !m_comparison.isOn())
        m_presenter.startOutline(m_input.snapshot(), *m_shown.picture);
}

void Session::reset() {
    m_notices.add(fmt::format("Reset: {} discarded", countOf(journal().lastSeq(), "event")));
    m_transport.seek({});
    startAfresh(Scenario(m_input.scenario()));
}

void Session::fireNow() {
    if (journal().empty() || !m_transport.settle())
        return;
    m_recording.addTrigger(playhead().position());
    if (m_input.addTrigger(playhead().position()))
        m_comparison.restart();
    m_presenter.forgetRun();
}

bool Session::wantsInput() const {
    if (m_input.isComplete())
        return false;
    // What lies beyond the playhead may not push it out of the history.
    const Seq lookahead = m_input.isEndless() ? kEndlessLookahead : m_input.run().scenario().maxHistory;
    return m_input.isLive() || playhead().isAtEnd() || journal().lastSeq() - playhead().position().seq < lookahead;
}

bool Session::work() {
    if (!m_input.isOpen())
        return false;
    if (!m_fault.empty())
        return m_recording.work();
    const bool hadCaughtUp = m_input.hasCaughtUp();
    const Position before = m_input.run().head();
    const bool hasAdvanced = m_input.work(wantsInput());
    const bool hasRecorded = m_recording.work();
    if (hasAdvanced && hadCaughtUp)
        m_transport.watch(before);
    if (hasAdvanced && m_input.hasCaughtUp())
        m_input.trim(m_comparison.neededFrom(oldestNeeded()));
    const bool hasCompared = m_comparison.work(oldestNeeded());
    return m_presenter.work() || hasAdvanced || hasRecorded || hasCompared;
}

/// A live input goes on at the history cap, even if that pushes the playhead along.
Seq Session::oldestNeeded() const {
    return m_recording.neededFrom(playhead().isAtEnd() || m_input.isLive() ? journal().lastSeq()
                                                                           : playhead().position().seq);
}

std::int64_t Session::activity() const {
    std::int64_t sum = m_input.run().head().seq + news() + m_input.run().engine().counts().fired +
                       (m_recording.isOn() ? 1 : 0) + std::ssize(m_input.intake().warnings()) +
                       (m_input.intake().isComplete() ? 1 : 0);
    for (const InputProgress& input : m_input.intake().inputs())
        sum += static_cast<int>(input.state);
    return sum;
}

bool Session::isQuiet() const {
    constexpr Duration kStaysSmoothFor = 2 * kSecond;
    if (!m_input.isOpen() || !m_input.isLive() || m_transport.isAnimated() || !m_input.hasCaughtUp() ||
        !m_shown.picture)
        return false;
    if (!playhead().isAtEnd())
        return !m_input.isComplete() && news() == m_shownNews;
    return silence() > kStaysSmoothFor && activity() == m_shownActivity;
}

/// A short one is over before its progress could be read, and would only flicker.
bool Session::isInLongReplay() const {
    constexpr Seq kLongReplay = 500'000;
    return m_input.isOpen() && !m_input.hasCaughtUp() && m_shown.picture &&
           std::min(playhead().position().seq, journal().lastSeq()) - m_input.run().head().seq > kLongReplay;
}

Duration Session::frameInterval() const {
    if (!m_fault.empty())
        return kShortestFrameInterval;
    if (isInLongReplay())
        return 90 * kMillisecond;
    if (isQuiet())
        return journal().empty() ? 5 * kSecond : std::clamp(silence() / 3, kSecond, 10 * kSecond);
    // Reading needs the processor more than the screen does, unless there is a result to show.
    const bool isOnlyReading =
        m_input.isOpen() && m_input.isLive() && playhead().isAtEnd() && m_shown.picture &&
        (!m_input.hasCaughtUp() || m_shown.picture->counts.fired == m_input.run().engine().counts().fired);
    return isOnlyReading ? 27 * kMillisecond : kShortestFrameInterval;
}

void Session::fail(const std::exception& fault) {
    m_fault = describeFault("the run", fault) + ". The records are kept, and Run > Record saves them";
    m_transport.rewind();
}

/// It asks nothing of the run, which may be broken.
Frame Session::frameOfFault() const {
    Frame frame = m_shown;
    frame.isStale = frame.isSettled = true;
    frame.errors = {m_fault};
    frame.notice = m_notices.last;
    frame.noticeCount = m_notices.count;
    if (m_input.isOpen())
        m_recording.describe(frame);
    return frame;
}

Frame Session::frame() {
    if (!m_fault.empty())
        return frameOfFault();
    if (!m_input.isOpen())
        return {};
    const bool isInJournal = m_transport.settle();
    const bool hasBegun = !journal().empty() || m_input.isComplete() || m_input.isLive();
    const bool isReady = hasBegun && isInJournal &&
                         (m_input.hasCaughtUp() || (m_input.isFollowing() && playhead().isAtEnd()) ||
                          m_input.run().head().seq > playhead().position().seq);
    if (isReady) {
        m_shown = {};
        const bool isMoving = playhead().isPlaying() || (playhead().isAtEnd() && !m_input.isComplete());
        m_presenter.present(viewAtPlayhead(), playhead().position(), m_comparison, isMoving, m_shown);
    } else if ((isInLongReplay() && m_input.run().head().seq > 0) ||
               (m_presenter.hasOutline() && playhead().isAtEnd())) {
        m_presenter.presentUnfinished({journal(), m_input.run(), m_input.run().head(), m_presenter.request().timeBase},
                                      m_shown);
    }
    m_shownActivity = activity();
    m_shownNews = news();

    Frame frame = m_shown;
    frame.isStale = !isReady;
    frame.isSettled =
        isReady && m_input.hasCaughtUp() && !wantsInput() && !m_presenter.isBusy() && !m_comparison.isBehind();
    frame.notice = m_notices.last;
    frame.noticeCount = m_notices.count;
    m_transport.describe(frame);
    m_input.describe(wantsInput(), frame);
    m_recording.describe(frame);
    return frame;
}

} // namespace tidemark
