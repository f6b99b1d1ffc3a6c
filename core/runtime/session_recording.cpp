#include "runtime/session_recording.h"

namespace tidemark {

void SessionRecording::start(const std::string& path, const Scenario& scenario, std::string_view scenarioText,
                             const Journal& journal) {
    stop(journal);
    m_path = path;
    m_error.reset();
    if (Expected<Recorder> recorder = Recorder::start(path, scenario, scenarioText, journal))
        m_recorder.emplace(std::move(*recorder));
    else
        m_error = recorder.error();
}

void SessionRecording::stop(const Journal& journal) {
    if (const Expected<void> finished = m_recorder ? m_recorder->finish(journal) : Expected<void>(); !finished)
        m_error = finished.error();
    m_recorder.reset();
}

bool SessionRecording::advance(const Journal& journal) {
    const Expected<bool> more = m_recorder ? m_recorder->advance(journal) : false;
    if (!more) {
        m_error = more.error();
        m_recorder.reset();
    }
    return more.value_or(true);
}

} // namespace tidemark
