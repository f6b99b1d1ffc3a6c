#pragma once

#include "runtime/recorder.h"
#include "runtime/session_input.h"

namespace tidemark {

/// The recording that a session may be making. One that fails stops, and says why.
class SessionRecording {
public:
    /// Both arguments must outlive it.
    SessionRecording(const SessionInput& input, Notices& notices) : m_input(input), m_notices(notices) {}
    ~SessionRecording() { stop(); }

    /// Records all that the journal retains, and what follows. The text is from `scenarioToRecord`.
    void start(const std::string& path, std::string_view scenarioText);
    void stop();
    /// Stops, since the journal is about to be replaced.
    void finishJournal();
    /// Writes all that is new. False if it is not recording, or has just failed.
    bool catchUp();
    /// These do nothing unless it is recording.
    void addScenario(std::string_view scenarioText);
    void addTrigger(Position position);
    /// Writes the next stretch. False if there was nothing to do.
    bool work();

    /// The journal must not forget any record after this one.
    Seq neededFrom(Seq otherwise) const { return m_recorder ? std::min(otherwise, m_recorder->seq()) : otherwise; }
    bool isOn() const { return m_recorder.has_value(); }
    /// Fills in what a frame says of the recording.
    void describe(Frame& frame) const;

private:
    const SessionInput& m_input;
    Notices& m_notices;
    std::optional<Recorder> m_recorder;
    std::string m_path;
    std::optional<Error> m_error;
    /// The last record of a recording that has stopped.
    Seq m_savedThrough = 0;
};

} // namespace tidemark
