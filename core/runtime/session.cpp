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
    if (m_playback.position() < m_run->head())
        replay(Scenario(m_run->scenario()));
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
    if (!hasInput && m_hasCaughtUp)
        return hasRecorded;
    restoreTriggers();
    m_hasCaughtUp = m_run->advance(journal(), kRecordsPerSlice);
    if (m_hasCaughtUp) {
        const Seq needed = m_playback.isAtEnd() || isLive() ? journal().lastSeq() : m_playback.position().seq;
        m_run->trim(m_intake->journal(), m_recording.isOn() ? std::min(needed, m_recording.recorder()->seq()) : needed);
    }
    if (m_run->engine().isOverfull())
        m_intake->endInputs();
    return true;
}

std::int64_t Session::activity() const {
    std::int64_t sum = m_run->head().seq + m_run->engine().counts().fired + (m_recording.isOn() ? 1 : 0) +
                       std::ssize(m_intake->warnings()) + (m_intake->isComplete() ? 1 : 0);
    for (const InputProgress& input : m_intake->inputs())
        sum += static_cast<int>(input.state);
    return sum;
}

bool Session::isQuiet() const {
    constexpr Duration kStaysSmoothFor = 2 * kSecond;
    if (!m_run || !isLive() || isAnimated() || !m_hasCaughtUp || !m_picture)
        return false;
    if (!m_playback.isAtEnd())
        return !isComplete();
    const bool isSilent = elapsed(journal().after(journal().lastSeq()).clock, journal().end().clock) > kStaysSmoothFor;
    return isSilent && activity() == m_shownActivity;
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
    m_playback.advance(journal(), *m_run, played(realTime), played(4 * kSecond));
    if (isLive() && m_playback.position() >= journal().end())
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
        const RunView view(journal(), *m_run, m_playback.position(), m_request.timeBase);
        m_picture = std::make_shared<const Picture>(drawPicture(view, m_request));
    }

    m_shownActivity = activity();
    Frame frame{.picture = m_picture,
                .isStale = !isReady,
                .isSettled = isReady && m_hasCaughtUp && !wantsInput(),
                .isPlaying = m_playback.isPlaying(),
                .isAtEnd = m_playback.isAtEnd(),
                .isLive = isLive() && !isComplete(),
                .isRecording = m_recording.isOn(),
                .speed = speed(),
                .inputs = m_intake->inputs(),
                .records = journal().lastSeq(),
                .forgottenRecords = journal().firstSeq() - 1,
                .warnings = m_intake->warnings(),
                .notice = m_notice,
                .noticeCount = m_noticeCount};
    const Seq retained = journal().lastSeq() - frame.forgottenRecords;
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
    return frame;
}

} // namespace tidemark
