#pragma once

#include "cli/scenario_options.h"
#include "runtime/blocking_intake.h"
#include "runtime/recorder.h"

namespace tidemark {

/// Reads a scenario's inputs for a command, until they end or a signal ends them. It tells the user how they fare.
class Reading {
public:
    explicit Reading(const LoadedScenario& loaded);

    /// False, with an error printed, if the file cannot be written.
    bool record(const std::string& path);
    /// `onProgress` is called after each addition to the journal, and returns false to stop.
    /// False if an input or the recording failed; the error has been printed.
    bool readToEnd(const std::function<bool()>& onProgress);

    Journal& journal() { return m_intake.journal(); }

private:
    void reportStates();
    void checkRecording(const Expected<void>& outcome);

    const LoadedScenario& m_loaded;
    BlockingIntake m_intake;
    std::optional<Recorder> m_recorder;
    bool m_hasRecordingFailed = false;
    std::vector<std::string> m_reportedStates;
};

} // namespace tidemark
