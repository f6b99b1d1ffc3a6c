#pragma once

#include "state/scenario_document.h"
#include "state/session_link.h"
#include "state/view_state.h"

namespace tidemark {

/// The state that the parts of one window share. It keeps the worker on the document's scenario.
class Workspace : public QObject {
public:
    Workspace();

    ScenarioDocument document;
    SessionLink link;
    ViewState view{link};
    /// Asks the user for the password of an input. Empty if there is none to be had.
    std::function<std::string(const InputSettings&)> askForPassword;

    /// One undo step.
    void apply(const Fix& fix);
    void show(const Finding& finding);
    void startRecording(const std::string& path);

private:
    void followScenario();
    Scenario withPasswords(Scenario scenario);

    /// What the worker was last given.
    Scenario m_running;
    std::int64_t m_incidentCount = 0;
    /// By user and peer, so that no password goes to a peer that it was not given for.
    std::map<std::string, std::string> m_passwords;
};

} // namespace tidemark
