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

    const QStringList titles{PageView::tr("Fired"),    PageView::tr("Open"),   PageView::tr("Dropped"),
                             PageView::tr("Rejected"), PageView::tr("Events"), PageView::tr("Errors"),
                             PageView::tr("Changes")};
    auto* card = new TabbedCard(PageView::tr("Tables"), titles, content);
    QTabBar* tabs = &card->tabs();
    tabs->setObjectName("tableTabs");
    ViewState& view = workspace.view;
    QObject::connect(tabs, &QTabBar::currentChanged, &view,
                     [&view](int index) { view.set(&ViewRequest::table, static_cast<TableKind>(index)); });
    QObject::connect(&view, &ViewState::changed, tabs,
                     [&view, tabs] { tabs->setCurrentIndex(static_cast<int>(view.request().table)); });
    constexpr int kChanges = static_cast<int>(TableKind::Changes);
    tabs->setTabToolTip(static_cast<int>(TableKind::Errors),
                        PageView::tr("The windows that lost events: emitted against true, worst first"));
    tabs->setTabVisible(kChanges, false);
    QObject::connect(&workspace.link, &SessionLink::detailsChanged, tabs, [&link = workspace.link, tabs] {
        if (const bool isComparing = link.frame().isComparing; isComparing != tabs->isTabVisible(kChanges)) {
            tabs->setTabVisible(kChanges, isComparing);
            tabs->updateGeometry();
            tabs->setCurrentIndex(isComparing ? kChanges : 0);
        }
    });
    return card;
}

} // namespace tidemark
