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
    std::error_code error;
    const Expected<void> allowed = std::filesystem::equivalent(path, m_loaded.path, error)
                                       ? failure("cannot record to {}: it is the file being run", path)
                                       : Recorder::checkIsNoInput(path, m_loaded.scenario);
    if (allowed)
        m_pathToRecord = path;
    else
        printError(allowed.error().message);
    return allowed.has_value();
}

void Reading::startRecording() {
    const auto isConnecting = [](const InputProgress& input) { return input.state == InputState::Connecting; };
    const bool hasStarted = journal().lastSeq() > 0 ||
                            (m_intake.errors().empty() && std::ranges::none_of(m_intake.inputs(), isConnecting) &&
                             (m_loaded.scenario.isLive() || m_intake.isComplete()));
    if (m_pathToRecord.empty() || !hasStarted)
        return;
    const Scenario& scenario = m_loaded.scenario;
    Expected<Recorder> recorder = Recorder::start(std::exchange(m_pathToRecord, {}), scenario,
                                                  scenarioToRecord(m_loaded.json, scenario), journal());
    checkRecording(recorder.map([&](Recorder& started) { m_recorder.emplace(std::move(started)); }));
    m_wasRecording = m_recorder.has_value();
    if (m_recorder && !m_recorder->notice().empty())
        printWarning(m_recorder->notice());
}

bool Reading::isOutOfTime() {
    if (wasInterrupted() && !m_giveUpAt)
        m_giveUpAt = systemTime() + 400 * kMillisecond;
    return m_giveUpAt && systemTime() >= *m_giveUpAt;
}

bool Reading::catchUp(const Engine& engine, const std::function<bool(Seq limit)>& advance) {
    constexpr Seq kSlice = 8192;
    // Plain records that were waiting when the signal came are finished, however slow the machine is.
    constexpr std::int64_t kMostExtraEffort = 200'000;
    while (!advance(kSlice)) {
        const std::int64_t extra = engine.effort() - engine.seq();
        if (wasInterrupted() && !m_effortAtSignal)
            m_effortAtSignal = extra;
        if (isOutOfTime() && extra - m_effortAtSignal.value_or(extra) > kMostExtraEffort) {
            printWarning(fmt::format("interrupted at record {}; the records after it are left out", engine.seq()));
            return false;
        }
    }
    return true;
}

bool Reading::readToEnd(const std::function<bool()>& onProgress) {
    const auto takeUpdate = [&] {
        reportStates();
        startRecording();
        if (m_recorder)
            checkRecording(m_recorder->catchUp(journal()));
        return (!m_hasRecordingFailed || m_wasRecording) && onProgress();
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
