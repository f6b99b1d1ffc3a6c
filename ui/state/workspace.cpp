#include "state/workspace.h"

#include "formats/recording/recorded_scenario.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/scenario_parser.h"
#include "model/address.h"
#include "runtime/session.h"
#include "sources/credentials.h"
#include "sources/table_connectors.h"
#include "view/finding_view.h"

#include <QEventLoop>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {
namespace {

/// Edits of a sandbox's events, or of a script, leave the view where it is.
std::vector<InputSettings> withoutEditedParts(std::vector<InputSettings> inputs) {
    for (InputSettings& input : inputs) {
        input.source.inlineRecords.clear();
        input.source.job.reset();
    }
    return inputs;
}

} // namespace

Workspace::Workspace() {
    connect(&document, &ScenarioDocument::replaced, this, [this] {
        m_running = document.scenario();
        m_runningStep = 0;
        view.forgetDocument();
        m_passwords.clear();
        link.post([scenario = withPasswords(m_running), pinned = document.pinned()](Session& session) {
            session.open(scenario);
            if (pinned)
                session.comparison().pin(&*pinned);
        });
    });
    connect(&document, &ScenarioDocument::scenarioChanged, this, &Workspace::noticeEdit);
    connect(document.undoStack(), &QUndoStack::indexChanged, this, [this](int step) {
        if (document.isValid() && document.scenario() == m_running)
            m_runningStep = step;
    });
    connect(&link, &SessionLink::frameChanged, this, [this] {
        const Frame& frame = link.frame();
        if (std::exchange(m_incidentCount, frame.incidentCount) != frame.incidentCount)
            view.reveal(frame.incident.subject, frame.incident.time);
        // Play follows the playhead again.
        if (view.request().showsAll && frame.isPlaying && !frame.isAtEnd && link.isUpToDate())
            view.set(&ViewRequest::showsAll, false);
    });
}

/// The undo history signals once more as it goes.
Workspace::~Workspace() {
    document.undoStack()->disconnect(this);
}

void Workspace::apply(const Fix& fix) {
    // The view in which the trouble showed also shows that it is gone.
    if (link.picture() != nullptr)
        view.set(&ViewRequest::kind, link.picture()->kind);
    if (document.hasJob()) {
        if (link.picture() != nullptr && link.picture()->job)
            view.set(&ViewRequest::stage, link.picture()->job->stage);
        Json json = document.json();
        json[kJobKey] = fix.edits.front().second;
        document.finishEdit();
        document.edit(std::move(json), QString::fromStdString(fix.label));
    } else {
        std::ignore = document.setAll(fix.edits, QString::fromStdString(fix.label));
    }
    emit applied(QString::fromStdString(fix.label));
}

void Workspace::fireNow() {
    link.post(&Session::fireNow);
    emit firedByHand();
}

void Workspace::show(const Finding& finding) {
    if (link.picture() == nullptr)
        return;
    // What is pointed at should hold still. The playhead stays, since the findings are those of its moment.
    if (!link.frame().isLive)
        link.post([](Session& session) { session.transport().setPlaying(false); });
    view.send(viewOfFinding(finding, *link.picture(), view.request()));
    emit findingShown(finding);
}

void Workspace::showOverview() {
    const bool isLive = document.scenario().isLive();
    link.post([isLive](Session& session) {
        session.transport().setPlaying(isLive);
        if (!isLive)
            session.transport().seekEnd();
    });
    view.set(&ViewRequest::showsAll, !isLive);
}

bool Workspace::mayDiscardCapture() {
    const Seq records = link.frame().unsavedRecords;
    if (records == 0 || !askToSaveCapture)
        return true;
    const std::optional<std::string> path = askToSaveCapture(records);
    if (!path || path->empty())
        return path.has_value();
    startRecording(*path);
    QEventLoop waiting;
    link.post([&waiting](Session& session) {
        const bool isSaved = session.recording().catchUp();
        QMetaObject::invokeMethod(
            &waiting, [&waiting, isSaved] { waiting.exit(isSaved ? 0 : 1); }, Qt::QueuedConnection);
    });
    return waiting.exec(QEventLoop::ExcludeUserInputEvents) == 0;
}

void Workspace::noticeEdit() {
    if (link.frame().unsavedRecords == 0 || SessionInput::readsSameSources(document.scenario(), m_running))
        followScenario();
    else if (!std::exchange(m_isAsking, true)) // later, since the edit cannot be undone while it is being made
        QMetaObject::invokeMethod(this, &Workspace::confirmNewSources, Qt::QueuedConnection);
}

void Workspace::confirmNewSources() {
    document.finishEdit();
    if (SessionInput::readsSameSources(document.scenario(), m_running) || mayDiscardCapture()) {
        followScenario();
        m_runningStep = document.undoStack()->index();
    } else {
        document.undoStack()->setIndex(m_runningStep);
    }
    m_isAsking = false;
}

void Workspace::followScenario() {
    const Scenario& scenario = document.scenario();
    if (scenario == m_running)
        return;
    if (withoutEditedParts(scenario.inputs) != withoutEditedParts(m_running.inputs) ||
        scenario.policy.time != m_running.policy.time) {
        const bool showedAll = view.request().showsAll;
        view.forgetPlace();
        view.set(&ViewRequest::showsAll, showedAll);
    } else if (scenario.groupBy != m_running.groupBy) {
        view.set(&ViewRequest::focusKey, std::nullopt);
        if (std::holds_alternative<WindowRef>(view.request().selection))
            view.set(&ViewRequest::selection, Selection());
    }
    if (scenario.policy.window.type != m_running.policy.window.type &&
        std::holds_alternative<WindowRef>(view.request().selection))
        view.set(&ViewRequest::selection, Selection());
    // Another script numbers its rows anew, but not its records.
    if (std::holds_alternative<RowRef>(view.request().selection))
        view.set(&ViewRequest::selection, Selection());
    if (!SessionInput::readsSameSources(scenario, m_running) && scenario.isLive())
        document.finishEdit();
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
        takePasswordsFromScript(input);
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

void Workspace::setAudit(std::vector<MarkedWindow> mismatches, std::optional<Ticket::Section> section) {
    m_mismatches = std::move(mismatches);
    m_auditSection = std::move(section);
    emit auditChanged();
}

void Workspace::startRecording(const std::string& path) {
    link.post([path, text = scenarioToRecord(sourceOf(m_running), m_running)](Session& session) {
        session.recording().start(path, text);
    });
}

} // namespace tidemark
