#include "state/workspace.h"

#include "runtime/session.h"

namespace tidemark {

Workspace::Workspace() {
    connect(&document, &ScenarioDocument::replaced, this, [this] {
        m_running = document.scenario();
        view.forgetPlace();
        link.post([scenario = m_running](Session& session) { session.open(scenario); });
    });
    connect(&document, &ScenarioDocument::scenarioChanged, this, &Workspace::followScenario);
}

void Workspace::followScenario() {
    const Scenario& scenario = document.scenario();
    if (scenario == m_running)
        return;
    if (scenario.inputs != m_running.inputs || scenario.policy.time != m_running.policy.time) {
        view.forgetPlace();
    } else if (scenario.groupBy != m_running.groupBy || scenario.filter != m_running.filter) {
        // Keys are numbered afresh.
        view.set(&ViewRequest::focusKey, std::nullopt);
        if (std::holds_alternative<WindowRef>(view.request().selection))
            view.set(&ViewRequest::selection, Selection());
    }
    m_running = scenario;
    link.post([scenario](Session& session) { session.change(scenario); }, Worker::Topic::Scenario);
}

} // namespace tidemark
