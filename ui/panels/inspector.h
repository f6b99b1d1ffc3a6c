#pragma once

#include "panels/tabbed_card.h"
#include "state/workspace.h"

class QLabel;
class QStackedWidget;

namespace tidemark {

class FindingsList;
class SelectionPage;

/// The verdict, over two tabs: the findings, and what the selection means.
class Inspector : public TabbedCard {
    Q_OBJECT
public:
    explicit Inspector(Workspace& workspace);

    FindingsList& findings() { return *m_findings; }
    SelectionPage& selection() { return *m_selection; }
    /// Says what holds the watermark back.
    void explainWatermark();
    QSize sizeHint() const override { return {minimumWidth(), 400}; }

private:
    enum Tab { kFindings, kSelection };

    void followSelection();
    void refresh();

    Workspace& m_workspace;
    QLabel* m_verdict;
    FindingsList* m_findings;
    SelectionPage* m_selection;
    Selection m_selected;
};

} // namespace tidemark
