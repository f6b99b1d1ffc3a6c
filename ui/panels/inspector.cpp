#include "panels/inspector.h"

#include "forms/form_text.h"
#include "panels/findings_list.h"
#include "panels/selection_page.h"

#include <QLabel>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace tidemark {

Inspector::Inspector(Workspace& workspace)
    : TabbedCard(tr("Inspector"), {tr("Findings"), tr("Selection")}), m_workspace(workspace),
      m_verdict(makeParagraph()), m_findings(new FindingsList(workspace)), m_selection(new SelectionPage(workspace)) {
    setAccessibleName(tr("Inspector"));
    setMinimumWidth(fontMetrics().averageCharWidth() * 44);
    tabs().setObjectName("inspectorTabs");
    QFont bold;
    bold.setBold(true);
    m_verdict->setObjectName("findingsVerdict");
    m_verdict->setFont(bold);
    m_verdict->setContentsMargins(6, 4, 4, 4);
    auto* pages = new QStackedWidget;
    pages->addWidget(m_findings);
    pages->addWidget(m_selection);
    addContent(m_verdict, 0);
    addContent(pages, 1);

    connect(&tabs(), &QTabBar::currentChanged, pages, &QStackedWidget::setCurrentIndex);
    connect(&workspace.view, &ViewState::changed, this, &Inspector::followSelection);
    connect(&workspace, &Workspace::findingShown, this, [this] { tabs().setCurrentIndex(kFindings); });
    connect(&workspace.document, &ScenarioDocument::edited, this, &Inspector::refresh);
    connect(&workspace.link, &SessionLink::detailsChanged, this, &Inspector::refresh);
}

void Inspector::explainWatermark() {
    m_workspace.view.set(&ViewRequest::selection, Selection());
    tabs().setCurrentIndex(kSelection);
}

void Inspector::followSelection() {
    const Selection& selection = m_workspace.view.request().selection;
    if (std::exchange(m_selected, selection) != selection)
        tabs().setCurrentIndex(selection == Selection() ? kFindings : kSelection);
}

void Inspector::refresh() {
    const Frame& frame = m_workspace.link.frame();
    tabs().setTabText(kFindings,
                      frame.findings.empty() ? tr("Findings") : tr("Findings (%1)").arg(frame.findings.size()));
    const bool isOld = frame.hasOldFindings || frame.isStale;
    m_verdict->setText(m_workspace.showsOldJob() ? tr("The job cannot run.\nThe note under the script says why.")
                       : isOld || frame.verdict.trouble.empty()
                           ? tr("Looking for trouble…") + "\n"
                           : formText(frame.verdict.trouble + "\n" + frame.verdict.cost));
}

} // namespace tidemark
