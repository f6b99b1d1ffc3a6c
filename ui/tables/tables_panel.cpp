#include "tables/tables_panel.h"

#include "tables/page_view.h"
#include "tables/table_menu.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>
#include <QTabBar>

namespace tidemark {

namespace {

/// It shows with the Keys table.
QWidget* makeBreakdownChoice(Workspace& workspace) {
    auto* box = new QComboBox;
    box->setObjectName("breakdown");
    box->setAccessibleName(PageView::tr("Break down by"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(12);
    box->setToolTip(PageView::tr("The field whose values the table ranks"));
    box->hide();
    QObject::connect(box, &QComboBox::activated, box, [box, &workspace] {
        workspace.view.set(&ViewRequest::breakdownField, box->currentData().toString().toStdString());
    });
    QObject::connect(&workspace.link, &SessionLink::detailsChanged, box,
                     [box, &workspace, shown = std::optional<QStringList>()]() mutable {
                         if (const QStringList fields = knownFields(workspace.link.frame());
                             std::exchange(shown, fields) != fields) {
                             box->clear();
                             box->addItem(PageView::tr("by key"), QString(""));
                             for (const QString& field : fields)
                                 box->addItem(PageView::tr("by %1").arg(field), field);
                         }
                         box->setCurrentIndex(std::max(
                             0, box->findData(QString::fromStdString(workspace.view.request().breakdownField))));
                         box->setVisible(workspace.view.request().table == TableKind::Keys);
                     });
    return box;
}

} // namespace

TabbedCard* makeTablesPanel(Workspace& workspace) {
    auto* content = new QWidget;
    auto* table = new PageView(workspace);
    auto* layout = new QHBoxLayout(content);
    layout->setContentsMargins(0, 0, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(table);
    layout->addWidget(table->pageBar());

    const QStringList titles{PageView::tr("Fired"),    PageView::tr("Open"),   PageView::tr("Dropped"),
                             PageView::tr("Rejected"), PageView::tr("Events"), PageView::tr("Inexact"),
                             PageView::tr("Changes"),  PageView::tr("Keys")};
    auto* card = new TabbedCard(PageView::tr("Tables"), titles, content);
    card->addControl(makeBreakdownChoice(workspace));
    QTabBar* tabs = &card->tabs();
    tabs->setObjectName("tableTabs");
    ViewState& view = workspace.view;
    QObject::connect(tabs, &QTabBar::currentChanged, &view,
                     [&view](int index) { view.set(&ViewRequest::table, static_cast<TableKind>(index)); });
    QObject::connect(&view, &ViewState::changed, tabs,
                     [&view, tabs] { tabs->setCurrentIndex(static_cast<int>(view.request().table)); });
    constexpr int kChanges = static_cast<int>(TableKind::Changes);
    tabs->setTabToolTip(
        static_cast<int>(TableKind::Errors),
        PageView::tr("Inexact results: the windows that lost events, beside their true values, worst first"));
    tabs->setTabVisible(kChanges, false);
    QObject::connect(&workspace.link, &SessionLink::detailsChanged, tabs, [&link = workspace.link, tabs] {
        if (const bool isComparing = link.frame().isComparing; isComparing != tabs->isTabVisible(kChanges)) {
            tabs->setTabVisible(kChanges, isComparing);
            tabs->updateGeometry();
            tabs->setCurrentIndex(isComparing ? kChanges : static_cast<int>(TableKind::Fired));
        }
    });
    return card;
}

} // namespace tidemark
