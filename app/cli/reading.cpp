#include "cli/reading.h"

#include "cli/console.h"
#include "formats/recording/recorded_scenario.h"
#include "model/text.h"
#include "sources/credentials.h"

namespace tidemark {
namespace {

/// Also makes signals end the inputs from here on, which a prompt could not do with.
Scenario readyToRead(Scenario scenario) {
    for (InputSettings& input : scenario.inputs) {
        NetworkSettings& network = input.source.network;
        if (needsPassword(network))
            network.password =
                askForPassword(fmt::format("Password of {} for input {}: ", network.username, input.name));
    }
    catchInterrupts();
    return scenario;
}

} // namespace

Reading::Reading(const LoadedScenario& loaded)
    : m_loaded(loaded), m_intake(readyToRead(loaded.scenario)), m_reportedStates(loaded.scenario.inputs.size()) {}

bool Reading::record(const std::string& path) {
    const Scenario& scenario = m_loaded.scenario;
    std::error_code error;
    Expected<Recorder> recorder =
        std::filesystem::equivalent(path, m_loaded.path, error)
            ? failure("cannot record to {}: it is the file being run", path)
            : Recorder::start(path, scenario, scenarioToRecord(m_loaded.json, scenario), journal());
    if (recorder)
        m_recorder.emplace(std::move(*recorder));
    else
        printError(recorder.error().message);
    return recorder.has_value();
}

bool Reading::readToEnd(const std::function<bool()>& onProgress) {
    const auto takeUpdate = [&] {
        reportStates();
        if (m_recorder)
            checkRecording(m_recorder->catchUp(journal()));
        return onProgress();
    };
    m_intake.readToEnd(
        {takeUpdate, printWarning, printError, [&] { return wasInterrupted() || m_hasRecordingFailed; }});
    if (m_recorder)
        checkRecording(m_recorder->finish(journal()));
    for (std::size_t index = 0; index < m_intake.inputs().size(); ++index) {
        if (const std::int64_t lost = m_intake.inputs()[index].lost; lost > 0)
            printWarning(fmt::format("input \"{}\": lost {}, which came faster than they could be read",
                                     m_loaded.scenario.inputs[index].name, countOf(lost, "datagram")));
    }
    return m_intake.errors().empty() && !m_hasRecordingFailed;
}

void Reading::reportStates() {
    for (std::size_t index = 0; index < m_intake.inputs().size(); ++index) {
        const InputProgress& input = m_intake.inputs()[index];
        if (input.detail.empty() || input.hasEnded() ||
            std::exchange(m_reportedStates[index], input.detail) == input.detail)
            continue;
        printProgress(fmt::format("{}: {}{}", m_loaded.scenario.inputs[index].name,
                                  input.state == InputState::Connecting ? "connecting: " : "", input.detail));
    }
}

void Reading::checkRecording(const Expected<void>& outcome) {
    if (outcome)
        return;
    printError(outcome.error().message);
    m_recorder.reset();
    m_hasRecordingFailed = true;
}

} // namespace tidemark
