#include "tables/details_panel.h"

#include "panels/counters.h"
#include "tables/page_view.h"
#include "tables/table_menu.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScrollBar>
#include <QTabBar>

namespace tidemark {

namespace {

constexpr int kTableCount = static_cast<int>(TableKind::Journey) + 1;
constexpr int kJourneyTab = static_cast<int>(TableKind::Journey);
constexpr int kChangesTab = static_cast<int>(TableKind::Changes);

/// It shows with the Keys table.
QWidget* makeBreakdownChoice(Workspace& workspace) {
    auto* box = new QComboBox;
    box->setObjectName("breakdown");
    box->setAccessibleName(PageView::tr("Break down by"));
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(9);
    box->setMaximumHeight(box->fontMetrics().height() + 8);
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
                     });
    return box;
}

} // namespace

DetailsPanel::DetailsPanel(Workspace& workspace)
    : TabbedCard(tr("Tables and charts"), {tr("Fired"), tr("Open"), tr("Dropped"), tr("Rejected"), tr("Events"),
                                           tr("Inexact"), tr("Changes"), tr("Keys"), tr("Journey")}),
      m_workspace(workspace), m_counters(new Counters(workspace)), m_table(new QWidget),
      m_breakdown(makeBreakdownChoice(workspace)) {
    auto* table = new PageView(workspace);
    table->setMinimumHeight(fontMetrics().height() * 4);
    table->pageBar()->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Ignored);
    auto* layout = new QHBoxLayout(m_table);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(table);
    layout->addWidget(table->pageBar());
    addContent(m_table, 1);
    addControl(m_breakdown);
    addControl(m_counters);
    tabs().setObjectName("tableTabs");
    tabs().setTabToolTip(static_cast<int>(TableKind::Errors),
                         tr("Inexact results: the windows that lost events, beside their true values, worst first"));
    setTabShown(kChangesTab, false);
    setTabShown(kJourneyTab, false);

    connect(&tabs(), &QTabBar::currentChanged, this, &DetailsPanel::showTab);
    connect(m_counters, &Counters::tableWanted, this, &DetailsPanel::showTable);
    connect(&workspace.view, &ViewState::changed, this, [this] {
        const TableKind kind = m_workspace.view.request().table;
        if (std::exchange(m_shownTable, kind) != kind && page() == nullptr)
            showTable(kind);
    });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &DetailsPanel::followComparison);
    connect(&workspace.document, &ScenarioDocument::replaced, this, &DetailsPanel::nameTabs);
    connect(&workspace.link, &SessionLink::detailsChanged, this, [this] {
        if (const Picture* picture = m_workspace.link.picture(); picture != nullptr && picture->job)
            tabs().setTabText(kJourneyTab, QString::fromStdString(picture->job->journeyTitle));
    });
    // A table that is being gone through stays, until a row is double-clicked.
    connect(&workspace.view, &ViewState::changed, this, [this, table, shown = Selection()]() mutable {
        const Selection selection = m_workspace.view.request().selection;
        if (std::exchange(shown, selection) != selection && selection != Selection() && m_workspace.document.hasJob() &&
            !table->isPicking() && page() == nullptr)
            showTable(TableKind::Journey);
    });
}

void DetailsPanel::nameTabs() {
    const bool isJob = m_workspace.document.hasJob();
    for (const auto& [kind, ofScenario, ofJob] : {std::tuple(TableKind::Fired, tr("Fired"), tr("Results")),
                                                  {TableKind::Open, tr("Open"), tr("Waiting")},
                                                  {TableKind::Dropped, tr("Dropped"), tr("Lost")},
                                                  {TableKind::Events, tr("Events"), tr("Rows")}})
        tabs().setTabText(static_cast<int>(kind), isJob ? ofJob : ofScenario);
    setTabShown(static_cast<int>(TableKind::Errors), !isJob);
    setTabShown(kJourneyTab, isJob);
    m_counters->setVisible(!isJob);
    for (int tab = kTableCount; const Page& each : m_pages) {
        if (each.stays)
            setTabShown(tab, !isJob);
        ++tab;
    }
}

void DetailsPanel::addPage(QWidget* page, QAction* action, bool stays) {
    m_pages.push_back({page, action, stays});
    addContent(page, 1);
    page->hide();
    const int index = tabs().addTab(action->iconText());
    setTabShown(index, stays);
    connect(action, &QAction::toggled, this, [this, index, stays](bool isOn) {
        if (!isOn && tabs().currentIndex() == index)
            showTable(m_shownTable);
        setTabShown(index, isOn || stays);
        if (isOn)
            tabs().setCurrentIndex(index);
    });
}

const QWidget* DetailsPanel::page() const {
    const auto shown = std::ranges::find_if(m_pages, [](const Page& page) { return !page.widget->isHidden(); });
    return shown == m_pages.end() ? nullptr : shown->widget;
}

int DetailsPanel::usualHeight(int windowHeight) const {
    const int line = fontMetrics().height();
    // A journey has a row for each stage.
    return line * (m_workspace.document.hasJob() ? 20 : 15) / 2 + std::max(0, windowHeight - line * 55) * 2 / 5;
}

void DetailsPanel::showTable(TableKind kind) {
    tabs().setCurrentIndex(static_cast<int>(kind));
}

void DetailsPanel::showTab(int index) {
    if (const bool isPage = index >= kTableCount; isPage != (page() != nullptr))
        emit pageToggled(isPage);
    m_table->setVisible(index < kTableCount);
    m_breakdown->setVisible(index == static_cast<int>(TableKind::Keys));
    for (int tab = kTableCount; const Page& each : m_pages) {
        each.widget->setVisible(tab == index);
        if (each.stays)
            each.action->setChecked(tab == index);
        ++tab;
    }
    if (index < kTableCount)
        m_workspace.view.set(&ViewRequest::table, static_cast<TableKind>(index));
}

void DetailsPanel::followComparison() {
    const bool isComparing = m_workspace.link.frame().isComparing;
    if (isComparing == tabs().isTabVisible(kChangesTab))
        return;
    setTabShown(kChangesTab, true);
    m_workspace.view.set(&ViewRequest::table, isComparing ? TableKind::Changes : TableKind::Fired);
    setTabShown(kChangesTab, isComparing);
}

} // namespace tidemark
