#include "job/job_panel.h"

#include "analysis/job/script_editor.h"
#include "formats/scenario/job_script.h"
#include "forms/form_note.h"
#include "forms/form_text.h"
#include "job/script_view.h"
#include "job/table_sources.h"
#include "plan/planner.h"
#include "sources/job_inputs.h"

#include <QBoxLayout>
#include <QUndoStack>
#include <nlohmann/json.hpp>

namespace tidemark {

JobPanel::JobPanel(Workspace& workspace)
    : m_workspace(workspace), m_script(new ScriptView), m_error(new FormNote), m_mend(new LinkButton(tr("Mend it"))),
      m_sources(new TableSources(workspace)) {
    setAccessibleName(tr("Job"));
    m_error->setObjectName("scriptError");
    m_mend->setObjectName("mendScript");
    m_mend->hide();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->setSpacing(3);
    layout->addWidget(m_script, 1);
    layout->addWidget(m_error);
    layout->addWidget(m_mend, 0, Qt::AlignLeft);
    layout->addWidget(m_sources);

    ScenarioDocument& document = workspace.document;
    m_pause.setSingleShot(true);
    m_pause.setInterval(250);
    connect(&m_pause, &QTimer::timeout, this, &JobPanel::commit);
    connect(m_script, &ScriptView::typed, &m_pause, qOverload<>(&QTimer::start));
    connect(m_script, &ScriptView::left, this, [this] {
        if (m_pause.isActive())
            commit();
    });
    connect(m_script, &ScriptView::undoWanted, this, [this, &document](bool isRedo) {
        commit();
        isRedo ? document.undoStack()->redo() : document.undoStack()->undo();
    });
    connect(m_mend, &QPushButton::clicked, this, [this, &document] {
        if (m_refusal && m_refusal->mend)
            document.edit(
                withScript(document.json(), withEdits(document.script(), {*m_refusal->mend}), document.folder()),
                tr("Mend the script"));
    });
    connect(&document, &ScenarioDocument::replaced, this, [this] { m_isNewDocument = true; });
    connect(&document, &ScenarioDocument::edited, this, &JobPanel::followDocument);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &JobPanel::followStage);
}

void JobPanel::commit() {
    m_pause.stop();
    ScenarioDocument& document = m_workspace.document;
    if (!document.hasJob() || m_script->script() == document.script())
        return;
    document.edit(withScript(document.json(), m_script->script(), document.folder()), tr("Edit the script"));
    // Each script that runs is a step to come back to.
    if (document.isValid())
        document.finishEdit();
}

void JobPanel::followDocument() {
    m_pause.stop();
    m_script->showScript(m_workspace.document.script(), std::exchange(m_isNewDocument, false));
    showErrors();
}

void JobPanel::showErrors() {
    const ScenarioDocument& document = m_workspace.document;
    const JobScript script{.text = document.script()};
    QStringList problems;
    m_refusal.reset();
    if (const auto plan = m_workspace.showsOldJob() ? planJob(script.text) : JobPlan(); !plan) {
        m_refusal = plan.error();
        // The message without the lines of the script that follow it, and without its secrets.
        const QString reason = formText(script.describe(*m_refusal).message).section('\n', 0, 0).section(':', 3);
        problems << tr("Line %1:%2").arg(locate(script.text, m_refusal->span.begin).line).arg(reason);
    } else if (m_workspace.showsOldJob()) {
        for (const SettingProblem& problem : document.errors())
            problems << formText(describe(problem)).section('\n', 0, 0);
    }
    m_error->say(problems.join('\n'), FormNote::Tone::Error);
    m_mend->setVisible(m_refusal && m_refusal->mend);
    m_script->markError(m_refusal ? std::optional(m_refusal->span) : std::nullopt);
    if (m_refusal && !m_script->hasFocus())
        m_script->goTo(m_refusal->span);
}

void JobPanel::followStage() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr || !picture->job || picture->policy.job->script != m_script->script())
        return;
    const bool isAnother = std::exchange(m_markedStage, picture->job->stage) != picture->job->stage;
    m_script->markStage(picture->job->stages[picture->job->stage].span, isAnother && !m_script->hasFocus());
}

} // namespace tidemark
