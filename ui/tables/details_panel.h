#pragma once

#include "panels/tabbed_card.h"
#include "state/workspace.h"

namespace tidemark {

class Counters;

/// The tables, and further pages such as the charts, as tabs across the whole width. The counters stand beside the
/// tabs.
class DetailsPanel : public TabbedCard {
    Q_OBJECT
public:
    explicit DetailsPanel(Workspace& workspace);

    /// The page shows while `action` is checked. Unless it `stays`, so does its tab.
    void addPage(QWidget* page, QAction* action, bool stays);
    Counters& counters() { return *m_counters; }
    /// Null while a table is shown.
    const QWidget* page() const;
    /// Room for a few rows, and for more in a tall window.
    int usualHeight(int windowHeight) const;

signals:
    /// A page is about to take the place of the tables, or to give it back.
    void pageToggled(bool isPage);

private:
    struct Page {
        QWidget* widget;
        QAction* action;
        bool stays;
    };

    void showTab(int index);
    void showTable(TableKind kind);
    /// A job has other tables, and its counters are on its stages.
    void nameTabs();
    void followComparison();

    Workspace& m_workspace;
    Counters* m_counters;
    QWidget* m_table;
    QWidget* m_breakdown;
    std::vector<Page> m_pages;
    TableKind m_shownTable = TableKind::Fired;
};

} // namespace tidemark
