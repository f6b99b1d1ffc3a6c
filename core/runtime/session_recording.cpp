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
}

void SessionRecording::stop() {
    if (!m_recorder)
        return;
    if (const Expected<void> finished = m_recorder->finish(m_input.journal()))
        m_notices.add("Recorded to " + m_path);
    else
        m_error = finished.error();
    m_recorder.reset();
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
    frame.isRecording = isOn();
    if (m_error)
        frame.errors.push_back(m_error->message);
}

} // namespace tidemark
