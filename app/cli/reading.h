#pragma once

#include "cli/scenario_options.h"
#include "engine/engine.h"
#include "runtime/blocking_intake.h"
#include "runtime/recorder.h"

namespace tidemark {

/// Reads a scenario's inputs for a command, until they end or a signal ends them. It tells the user how they fare.
class Reading {
public:
    explicit Reading(const LoadedScenario& loaded);

    /// The file is not touched until the inputs have started. False, with an error printed, if the run needs it.
    bool record(const std::string& path);
    /// `onProgress` is called after each addition to the journal, and returns false to stop.
    /// False if an input or the recording failed; the error has been printed.
    bool readToEnd(const std::function<bool()>& onProgress);

    /// Calls `advance` until it says that `engine` has caught up. False if that took too long after a signal.
    bool catchUp(const Engine& engine, const std::function<bool(Seq limit)>& advance);
    /// A signal came so long ago that slow work should be given up.
    bool isOutOfTime();

    Journal& journal() { return m_intake.journal(); }
    void freeKeys(const std::function<std::vector<bool>()>& forgetIdleKeys) { m_intake.freeKeys(forgetIdleKeys); }

private:
    void reportStates();
    void startRecording();
    void checkRecording(const Expected<void>& outcome);

    const LoadedScenario& m_loaded;
    BlockingIntake m_intake;
    std::string m_pathToRecord;
    std::optional<Recorder> m_recorder;
    std::optional<Timestamp> m_giveUpAt;
    std::optional<std::int64_t> m_effortAtSignal;
    bool m_wasRecording = false;
    bool m_hasRecordingFailed = false;
    std::vector<std::string> m_reportedStates;
};

} // namespace tidemark
