#include "runtime/session.h"

#include "model/decode_plan.h"
#include "model/text.h"
#include "view/viewport.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

constexpr Seq kRecordsPerSlice = 16'384;
/// An endless generator is read only this far beyond the playhead.
constexpr Seq kEndlessLookahead = 512;

bool readsSameSources(const Scenario& first, const Scenario& second) {
    return std::ranges::equal(first.inputs, second.inputs, [](const InputSettings& one, const InputSettings& other) {
        // The arrival field decides whether a live input runs by the wall clock.
        return one.source == other.source &&
               (!one.source.isLive() || one.fields.arrivalField == other.fields.arrivalField);
    });
}

} // namespace

void Session::open(const Scenario& scenario) {
    m_playback.pause();
    m_playback.seek({});
    m_pendingTriggers.clear();
    m_speed.reset();
    m_presenter.forgetJournal();
    startReading(scenario);
}

void Session::change(const Scenario& scenario) {
    if (!m_run) {
        open(scenario);
    } else if (DecodePlan(scenario) == DecodePlan(m_run->scenario())) {
        replay(scenario);
    } else if (readsSameSources(scenario, m_run->scenario())) {
        decodeAgain(scenario);
    } else {
        m_pendingTriggers.clear();
        m_presenter.forgetJournal();
        if (isLive()) {
            notify(fmt::format("The input changed: {} discarded", countOf(journal().lastSeq(), "event")));
            m_playback.seek({});
        }
        startReading(scenario);
    }
}

void Session::decodeAgain(const Scenario& scenario) {
    std::vector<Position> triggers;
    for (const Mark& mark : journal().marks()) {
        if (mark.kind == MarkKind::ManualTrigger)
            triggers.push_back({mark.after, mark.at});
    }
    m_pendingTriggers.insert(m_pendingTriggers.begin(), triggers.begin(), triggers.end());
    if (!scenario.isLive()) {
        startReading(scenario);
        return;
    }
    const bool keepsOrigin = journal().firstSeq() > 1 && scenario.policy.time == m_run->scenario().policy.time;
    const EngineOptions options{.firstEvent = keepsOrigin ? m_run->engine().firstEvent() : std::nullopt};
    m_intake->decodeAgain(scenario);
    startRun(scenario, options);
}

void Session::reset() {
    notify(fmt::format("Reset: {} discarded", countOf(journal().lastSeq(), "event")));
    m_playback.seek({});
    m_pendingTriggers.clear();
    m_presenter.forgetJournal();
    startReading(Scenario(m_run->scenario()));
}

void Session::stopReading() {
    m_intake->endInputs();
}

void Session::startReading(const Scenario& scenario) {
    stopRecording();
    m_intake.reset();
    m_intake = std::make_unique<Intake>(scenario, m_onInput, m_wallClock);
    startRun(scenario);
    if (isLive())
        seekEnd();
}

void Session::startRun(const Scenario& scenario, const EngineOptions& options) {
    m_run = std::make_unique<Run>(scenario, journal(), options);
    m_hasCaughtUp = false;
    m_presenter.forgetRun();
}

void Session::replay(const Scenario& scenario) {
    startRun(scenario, {.firstEvent = m_run->engine().firstEvent()});
}

void Session::fireNow() {
    if (journal().empty() || !m_playback.settle(journal(), *m_run, isComplete()))
        return;
    m_intake->journal().insertTrigger(m_playback.position());
    if (Recorder* recorder = m_recording.recorder())
        recorder->addTrigger(m_playback.position());
    if (m_playback.position() < m_run->head()) {
        replay(Scenario(m_run->scenario()));
        m_presenter.pin(m_presenter.pinnedScenario(), journal());
    }
    m_presenter.forgetRun();
    m_hasCaughtUp = false;
}

void Session::startRecording(const std::string& path, std::string_view scenarioText) {
    m_recording.start(path, m_run->scenario(), scenarioText, journal());
}

void Session::recordScenario(std::string_view scenarioText) {
    if (Recorder* recorder = m_recording.recorder())
        recorder->addScenario(scenarioText);
}

void Session::stopRecording() {
    if (!m_recording.isOn())
        return;
    m_recording.stop(journal());
    notify("Recorded to " + m_recording.path());
}

Snapshot Session::snapshot() const {
    return {m_run->scenario(), journal(), {.firstEvent = m_run->engine().firstEvent()}, journal().end()};
}

void Session::setPlaying(bool playing) {
    if (playing && m_playback.isAtEnd() && isComplete())
        m_playback.seek({});
    if (!playing && !isComplete())
        m_playback.seek(m_playback.position());
    playing ? m_playback.play() : m_playback.pause();
}

void Session::setSpeed(std::optional<double> speed) {
    m_speed = speed;
}

void Session::step(Seq records) {
    m_playback.pause();
    const Seq seq = m_playback.position().seq + records;
    m_playback.seek(seq > journal().lastSeq() ? journal().end() : Position{std::max<Seq>(seq, 0)});
}

void Session::seekRecord(Seq seq) {
    m_playback.seek({seq});
}

void Session::seekShare(double share) {
    const Seq before = journal().firstSeq() - 1;
    const Seq seq = before + std::llround(share * static_cast<double>(journal().lastSeq() - before));
    m_playback.seek(seq >= journal().lastSeq() ? journal().end() : Position{seq});
}

void Session::seekEnd() {
    if (isEndless() && !isLive())
        m_playback.seek(journal().end());
    else
        m_playback.seekEnd();
    if (isLive())
        m_playback.play();
}

void Session::seekIncident(IncidentKind kind, bool isForward) {
    constexpr std::array kNames{"drop", "late firing", "stall"};
    const Position limit = isForward ? m_run->head() : m_run->earliest();
    if (const std::optional<Incident> found = findIncident(*m_run, journal(), kind, m_playback.position(), limit))
        stopAt(*found);
    else
        notify(fmt::format("There is no {} {}", isForward ? "later" : "earlier",
                           kNames.at(static_cast<std::size_t>(kind))));
}

void Session::stopAt(const Incident& incident) {
    m_playback.pause();
    m_playback.seek(incident.when);
    m_incident = incident;
    ++m_incidentCount;
}

void Session::setPausesOn(IncidentKind kind, bool pauses) {
    if (pauses)
        m_pausesOn.insert(kind);
    else
        m_pausesOn.erase(kind);
}

void Session::pauseOnIncidents(Position from) {
    for (const IncidentKind kind : m_pausesOn) {
        const Position to = std::min(m_playback.position(), m_run->head());
        if (const std::optional<Incident> found =
                from < to ? findIncident(*m_run, journal(), kind, from, to) : std::nullopt)
            stopAt(*found);
    }
}

void Session::setComparing(bool isComparing) {
    const EngineOptions options = journal().firstSeq() > 1 ? snapshot().options : EngineOptions();
    m_presenter.pin(isComparing ? &m_run->scenario() : nullptr, journal(), options);
}

bool Session::isEndless() const {
    return std::ranges::any_of(m_run->scenario().inputs, [](const InputSettings& input) {
        return input.source.type == InputType::Generator && input.source.generator.count == 0;
    });
}

bool Session::wantsInput() const {
    if (isComplete())
        return false;
    // What lies beyond the playhead may not push it out of the history.
    const Seq lookahead = isEndless() ? kEndlessLookahead : m_run->scenario().maxHistory;
    return isLive() || m_playback.isAtEnd() || journal().lastSeq() - m_playback.position().seq < lookahead;
}

bool Session::work() {
    if (!m_run)
        return false;
    // A live input does not wait for a replay.
    const bool hasInput = (m_hasCaughtUp || isLive()) && wantsInput() && m_intake->takeUpdate();
    const bool hasRecorded = m_recording.advance(journal());
    const bool isBehind = hasInput || !m_hasCaughtUp;
    if (isBehind) {
        const bool isWatching = m_hasCaughtUp && m_playback.isPlaying() && m_playback.isAtEnd();
        const Position before = m_run->head();
        restoreTriggers();
        m_hasCaughtUp = m_run->advance(journal(), kRecordsPerSlice);
        if (isWatching && !m_pausesOn.empty() && m_playback.settle(journal(), *m_run, false))
            pauseOnIncidents(before);
        if (m_hasCaughtUp)
            m_run->trim(m_intake->journal(), m_presenter.neededFrom(oldestNeeded()));
        if (m_run->engine().isOverfull())
            m_intake->endInputs();
    }
    return m_presenter.work(journal(), oldestNeeded()) || isBehind || hasRecorded;
}

/// A live input goes on at the history cap, even if that pushes the playhead along.
Seq Session::oldestNeeded() const {
    return m_recording.neededFrom(m_playback.isAtEnd() || isLive() ? journal().lastSeq() : m_playback.position().seq);
}

std::int64_t Session::activity() const {
    std::int64_t sum = m_run->head().seq + m_presenter.newsCount() + m_incidentCount + m_run->engine().counts().fired +
                       (m_recording.isOn() ? 1 : 0) + std::ssize(m_intake->warnings()) +
                       (m_intake->isComplete() ? 1 : 0);
    for (const InputProgress& input : m_intake->inputs())
        sum += static_cast<int>(input.state);
    return sum;
}

bool Session::isQuiet() const {
    constexpr Duration kStaysSmoothFor = 2 * kSecond;
    if (!m_run || !isLive() || isAnimated() || !m_hasCaughtUp || !m_shown.picture)
        return false;
    if (!m_playback.isAtEnd())
        return !isComplete() && m_presenter.newsCount() + m_incidentCount == m_shownNews;
    return silence() > kStaysSmoothFor && activity() == m_shownActivity;
}

Duration Session::frameInterval() const {
    if (isQuiet())
        return journal().empty() ? 5 * kSecond : std::clamp(silence() / 3, kSecond, 10 * kSecond);
    // Reading needs the processor more than the screen does, unless there is a result to show.
    const bool isOnlyReading = m_run && isLive() && m_playback.isAtEnd() && m_shown.picture &&
                               m_shown.picture->counts.fired == m_run->engine().counts().fired;
    return isOnlyReading ? 27 * kMillisecond : kShortestFrameInterval;
}

void Session::restoreTriggers() {
    std::erase_if(m_pendingTriggers, [&](const Position& trigger) {
        const bool isReached =
            trigger < journal().end() || (m_intake->isComplete() && trigger.seq <= journal().lastSeq());
        if (isReached)
            m_intake->journal().insertTrigger(onPath(journal(), trigger));
        return isReached;
    });
}

double Session::speed() const {
    if (m_speed)
        return *m_speed;
    if (isLive())
        return 1;
    // About five seconds to a window; real time wherever that is near enough.
    const double fitting = toSeconds(naturalWidth(journal(), m_run->scenario().policy, false)) / 50;
    return fitting > 0.1 && fitting < 3 ? 1 : std::pow(10, std::round(std::log10(fitting)));
}

void Session::passTime(Duration realTime) {
    if (!isAnimated() || !m_playback.settle(journal(), *m_run, isComplete()))
        return;
    const auto played = [speed = speed()](Duration real) { return std::max(scaled(real, speed), Duration(1)); };
    const Position before = m_playback.position();
    m_playback.advance(journal(), *m_run, played(realTime), played(4 * kSecond));
    pauseOnIncidents(before);
    if (isLive() && m_playback.isPlaying() && m_playback.position() >= journal().end())
        m_playback.seekEnd();
}

void Session::notify(std::string notice) {
    m_notice = std::move(notice);
    ++m_noticeCount;
}

Frame Session::frame() {
    if (!m_run)
        return {};
    const bool isInJournal = m_playback.settle(journal(), *m_run, isComplete());
    const bool hasBegun = !journal().empty() || isComplete() || isLive();
    const bool isReady = hasBegun && isInJournal && (m_hasCaughtUp || m_run->head().seq > m_playback.position().seq);
    if (isReady) {
        m_shown = {};
        const bool isMoving = m_playback.isPlaying() || (m_playback.isAtEnd() && !isComplete());
        m_presenter.present({journal(), *m_run, m_playback.position(), m_presenter.request().timeBase}, isMoving,
                            m_shown);
    }
    m_shownActivity = activity();
    m_shownNews = m_presenter.newsCount() + m_incidentCount;

    Frame frame = m_shown;
    frame.incident = m_incident;
    frame.incidentCount = m_incidentCount;
    frame.isStale = !isReady;
    frame.isSettled = isReady && m_hasCaughtUp && !wantsInput() && !m_presenter.isBusy();
    frame.isPlaying = m_playback.isPlaying();
    frame.isAtEnd = m_playback.isAtEnd();
    frame.speed = speed();
    frame.notice = m_notice;
    frame.noticeCount = m_noticeCount;
    describeInputs(frame);
    return frame;
}

void Session::describeInputs(Frame& frame) const {
    frame.isLive = isLive() && !isComplete();
    frame.isRecording = m_recording.isOn();
    frame.inputs = m_intake->inputs();
    frame.records = journal().lastSeq();
    frame.forgottenRecords = journal().firstSeq() - 1;
    frame.warnings.insert(frame.warnings.end(), m_intake->warnings().begin(), m_intake->warnings().end());
    const Seq retained = frame.records - frame.forgottenRecords;
    if (!m_hasCaughtUp && retained > 0)
        frame.progress =
            static_cast<double>(m_run->head().seq - frame.forgottenRecords) / static_cast<double>(retained);
    else if (wantsInput())
        frame.progress = m_intake->share();
    for (const Error& error : m_intake->errors())
        frame.errors.push_back(error.message);
    if (m_recording.error())
        frame.errors.push_back(m_recording.error()->message);
    if (m_run->engine().isOverfull())
        frame.errors.push_back(describeOverfull(m_run->engine()));
}

} // namespace tidemark
