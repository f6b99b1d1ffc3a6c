#include "runtime/session_recording.h"

namespace tidemark {

void SessionRecording::start(const std::string& path, std::string_view scenarioText) {
    stop();
    m_path = path;
    m_error.reset();
    if (Expected<Recorder> recorder = Recorder::start(path, m_input.scenario(), scenarioText, m_input.journal()))
        m_recorder.emplace(std::move(*recorder));
    else
        m_error = recorder.error();
    if (m_recorder && !m_recorder->notice().empty())
        m_notices.add(m_recorder->notice());
}

void SessionRecording::stop() {
    if (!m_recorder)
        return;
    if (const Expected<void> finished = m_recorder->finish(m_input.journal())) {
        m_notices.add("Recorded to " + m_path);
        m_savedThrough = m_recorder->seq();
    } else {
        m_error = finished.error();
    }
    m_recorder.reset();
}

void SessionRecording::finishJournal() {
    stop();
    m_savedThrough = 0;
}

bool SessionRecording::catchUp() {
    while (isOn() && work()) {
    }
    return isOn();
}

void SessionRecording::addScenario(std::string_view scenarioText) {
    if (m_recorder)
        m_recorder->addScenario(scenarioText);
}

void SessionRecording::addTrigger(Position position) {
    if (m_recorder)
        m_recorder->addTrigger(position);
}

bool SessionRecording::work() {
    const Expected<bool> more = m_recorder ? m_recorder->advance(m_input.journal()) : false;
    if (!more) {
        m_error = more.error();
        m_recorder.reset();
    }
    return more.value_or(true);
}

void SessionRecording::describe(Frame& frame) const {
    const Journal& journal = m_input.journal();
    frame.isRecording = isOn();
    if (m_input.isLive() && !isOn())
        frame.unsavedRecords = std::max<Seq>(journal.lastSeq() - std::max(m_savedThrough, journal.firstSeq() - 1), 0);
    if (m_error)
        frame.errors.push_back(m_error->message);
}

} // namespace tidemark
