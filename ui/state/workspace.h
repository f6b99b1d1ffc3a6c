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

private:
    void followScenario();

    /// What the worker was last given.
    Scenario m_running;
};

} // namespace tidemark
