#include "tables/tables_panel.h"

#include "panels/tabbed_card.h"
#include "tables/page_view.h"

#include <QBoxLayout>
#include <QScrollBar>
#include <QTabBar>

namespace tidemark {

QWidget* makeTablesPanel(Workspace& workspace) {
    auto* content = new QWidget;
    auto* table = new PageView(workspace);
    auto* layout = new QHBoxLayout(content);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(table, 1);
    layout->addWidget(table->pageBar());

    const QStringList titles{PageView::tr("Fired"), PageView::tr("Open"), PageView::tr("Dropped"),
                             PageView::tr("Rejected"), PageView::tr("Events")};
    auto* card = new TabbedCard(PageView::tr("Tables"), titles, content);
    QTabBar* tabs = &card->tabs();
    tabs->setObjectName("tableTabs");
    ViewState& view = workspace.view;
    QObject::connect(tabs, &QTabBar::currentChanged, &view,
                     [&view](int index) { view.set(&ViewRequest::table, static_cast<TableKind>(index)); });
    QObject::connect(&view, &ViewState::changed, tabs,
                     [&view, tabs] { tabs->setCurrentIndex(static_cast<int>(view.request().table)); });
    return card;
}

} // namespace tidemark
