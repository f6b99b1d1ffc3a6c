#pragma once

#include "runtime/recorder.h"

namespace tidemark {

/// The recording that a session may be making. One that fails stops, and says why.
class SessionRecording {
public:
    void start(const std::string& path, const Scenario& scenario, std::string_view scenarioText,
               const Journal& journal);
    void stop(const Journal& journal);
    /// Writes the next stretch. False if there was nothing to do.
    bool advance(const Journal& journal);

    /// Null unless it is recording.
    Recorder* recorder() { return m_recorder ? &*m_recorder : nullptr; }
    /// The journal must not forget any record after this one.
    Seq neededFrom(Seq otherwise) const { return m_recorder ? std::min(otherwise, m_recorder->seq()) : otherwise; }
    bool isOn() const { return m_recorder.has_value(); }
    const std::string& path() const { return m_path; }
    const std::optional<Error>& error() const { return m_error; }

private:
    std::optional<Recorder> m_recorder;
    std::string m_path;
    std::optional<Error> m_error;
};

} // namespace tidemark
