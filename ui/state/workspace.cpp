#include "state/workspace.h"

#include "formats/recording/recorded_scenario.h"
#include "model/address.h"
#include "runtime/session.h"
#include "sources/credentials.h"

#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// The sandbox's edits leave the view where it is.
std::vector<InputSettings> withoutInlineRecords(std::vector<InputSettings> inputs) {
    for (InputSettings& input : inputs)
        input.source.inlineRecords.clear();
    return inputs;
}

} // namespace

Workspace::Workspace() {
    connect(&document, &ScenarioDocument::replaced, this, [this] {
        m_running = document.scenario();
        view.forgetPlace();
        m_passwords.clear();
        link.post([scenario = withPasswords(m_running)](Session& session) { session.open(scenario); });
    });
    connect(&document, &ScenarioDocument::scenarioChanged, this, &Workspace::followScenario);
    connect(&link, &SessionLink::frameChanged, this, [this] {
        const Frame& frame = link.frame();
        if (std::exchange(m_incidentCount, frame.incidentCount) != frame.incidentCount)
            view.reveal(frame.incident.subject, frame.incident.time);
    });
}

void Workspace::apply(const Fix& fix) {
    document.setAll(fix.edits, QString::fromStdString(fix.label));
}

void Workspace::show(const Finding& finding) {
    link.post([moment = finding.moment](Session& session) {
        // What is pointed at should hold still.
        session.transport().setPlaying(false);
        if (moment)
            session.transport().seek(*moment);
    });
    view.reveal(finding.target, finding.time);
}

void Workspace::followScenario() {
    const Scenario& scenario = document.scenario();
    if (scenario == m_running)
        return;
    if (withoutInlineRecords(scenario.inputs) != withoutInlineRecords(m_running.inputs) ||
        scenario.policy.time != m_running.policy.time) {
        view.forgetPlace();
    } else if (scenario.groupBy != m_running.groupBy) {
        view.set(&ViewRequest::focusKey, std::nullopt);
        if (std::holds_alternative<WindowRef>(view.request().selection))
            view.set(&ViewRequest::selection, Selection());
    }
    m_running = scenario;
    const std::string text = link.frame().isRecording ? scenarioToRecord(document.json(), scenario) : "";
    link.post(
        [edited = withPasswords(scenario), text](Session& session) {
            session.change(edited);
            if (!text.empty())
                session.recording().addScenario(text);
        },
        Worker::Topic::Scenario);
}

Scenario Workspace::withPasswords(Scenario scenario) {
    for (InputSettings& input : scenario.inputs) {
        NetworkSettings& network = input.source.network;
        if (!needsPassword(network) || !askForPassword)
            continue;
        const std::string account = network.username + " " + describeEndpoint(input.source);
        if (!m_passwords.contains(account))
            m_passwords[account] = askForPassword(input);
        network.password = m_passwords[account];
    }
    return scenario;
}

void Workspace::startRecording(const std::string& path) {
    link.post([path, text = scenarioToRecord(document.json(), m_running)](Session& session) {
        session.recording().start(path, text);
    });
}

} // namespace tidemark
