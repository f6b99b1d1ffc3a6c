#include "tables/page_view.h"

#include "forms/form_text.h"
#include "tables/table_menu.h"

#include <QApplication>
#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <QMenu>
#include <QStyledItemDelegate>
#include <limits>

namespace tidemark {
namespace {

int clampedRow(std::int64_t row) {
    return static_cast<int>(std::clamp<std::int64_t>(row, 0, std::numeric_limits<int>::max()));
}

class BarDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        // Old figures must not stand out by their colour.
        painter->save();
        painter->setOpacity(
            option.state.testFlag(QStyle::State_Enabled) || !index.data(Qt::ForegroundRole).isValid() ? 1 : 0.35);
        QStyledItemDelegate::paint(painter, option, index);
        QRectF bar = option.rect.adjusted(0, 2, -2, -2);
        bar.setWidth(bar.width() * index.data(PageModel::kBarRole).toDouble());
        if (!bar.isEmpty())
            painter->fillRect(bar, withAlpha(Theme(option.palette).lost, 0.2));
        painter->restore();
    }
};

} // namespace

PageView::PageView(Workspace& workspace, QWidget* parent)
    : QTableView(parent), m_workspace(workspace), m_pageBar(new QScrollBar(Qt::Vertical)) {
    setObjectName("table");
    setAccessibleName(tr("Table"));
    setModel(&m_model);
    setItemDelegate(new BarDelegate(this));
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setWordWrap(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setAutoScroll(false);
    setSelectionBehavior(SelectRows);
    setSelectionMode(SingleSelection);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setHorizontalScrollMode(ScrollPerPixel);
    verticalHeader()->hide();
    verticalHeader()->setMinimumSectionSize(1);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 5);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setStretchLastSection(true);
    connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &PageView::sortBy);
    horizontalHeader()->setSortIndicatorShown(true);
    horizontalHeader()->setSortIndicator(-1, Qt::DescendingOrder);
    connect(this, &QTableView::doubleClicked, this, [this](const QModelIndex& index) {
        const TableRow row = m_model.page().rows.at(static_cast<std::size_t>(index.row()));
        if (m_workspace.document.hasJob() && row.target != Selection())
            follow(row);
        else
            narrowToRow(m_workspace.view, row);
    });
    m_pageBar->setAccessibleName(tr("Rows"));

    connect(m_pageBar, &QScrollBar::valueChanged, this, &PageView::requestRows);
    connect(this, &QTableView::pressed, this, [this](const QModelIndex& index) { pick(index.row()); });
    connect(&workspace.link, &SessionLink::detailsChanged, this, &PageView::refresh);
}

/// Largest first, then smallest first, then the table's own order.
void PageView::sortBy(int column) {
    if (m_model.page().kind == TableKind::Journey)
        return showSort();
    const TableSort before = m_workspace.view.request().sort;
    const std::string& title = m_model.page().columns.at(static_cast<std::size_t>(column));
    const bool isNew = before.column != title;
    m_workspace.view.set(&ViewRequest::sort, isNew || before.isDescending ? TableSort{title, isNew} : TableSort());
    m_pageBar->setValue(0);
    showSort();
}

void PageView::showSort() {
    const TableSort& sort = m_workspace.view.request().sort;
    const auto column = static_cast<int>(toStringList(m_model.page().columns).indexOf(formText(sort.column)));
    horizontalHeader()->setSortIndicator(column, sort.isDescending ? Qt::DescendingOrder : Qt::AscendingOrder);
}

void PageView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    fillTableMenu(menu, m_workspace, m_model.page(),
                  event->reason() == QContextMenuEvent::Mouse ? indexAt(event->pos()).row() : currentIndex().row());
    menu.exec(event->globalPos());
}

void PageView::requestRows() {
    const int rows = std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
    m_pageBar->setPageStep(rows);
    m_pageBar->setMaximum(clampedRow(m_model.page().rowCount - rows));
    m_pageBar->setVisible(m_pageBar->maximum() > 0);
    m_workspace.view.set(&ViewRequest::rows, RowRange{m_pageBar->value(), rows});
}

void PageView::refresh() {
    const Picture* picture = m_workspace.link.picture();
    if (picture == nullptr || picture->table == m_model.page())
        return;
    const TablePage& page = picture->table;
    const bool isNewTable = page.columns != m_model.page().columns;
    m_model.setPage(page);
    if (page.rows.empty())
        viewport()->update(); // for its note
    showSort();
    fitColumns(isNewTable);
    if (isNewTable) {
        m_pageBar->setValue(0);
        m_followed = {};
    }
    requestRows();

    const auto isOnPage = [&](std::optional<std::int64_t> row) {
        return row && *row >= page.firstRow && *row < page.firstRow + std::ssize(page.rows);
    };
    if (isOnPage(m_wantedRow)) {
        pick(static_cast<int>(*std::exchange(m_wantedRow, std::nullopt) - page.firstRow));
        return;
    }
    const Selection& selection = m_workspace.view.request().selection;
    if (page.selectedRow && selection != m_followed) {
        m_followed = selection;
        scrollToRow(*page.selectedRow);
    }
    const auto same = std::ranges::find_if(page.rows, [&](const TableRow& row) {
        return row.target == selection && (!row.stage || row.stage == picture->job->stage);
    });
    if (same != page.rows.end() && selection != Selection())
        selectRow(static_cast<int>(same - page.rows.begin()));
    else if (isOnPage(page.selectedRow))
        selectRow(static_cast<int>(*page.selectedRow - page.firstRow));
    else
        selectionModel()->clear();
}

void PageView::changeEvent(QEvent* event) {
    QTableView::changeEvent(event);
    // Later, when the header has the new font too.
    if (event->type() == QEvent::FontChange)
        QMetaObject::invokeMethod(
            this, [this] { fitColumns(true); }, Qt::QueuedConnection);
}

/// Columns only widen, so that they hold still while rows pass.
void PageView::fitColumns(bool isNewTable) {
    for (int column = 0; column < m_model.columnCount(); ++column) {
        const bool hasBars =
            m_model.page().kind == TableKind::Keys && std::cmp_equal(column, m_model.page().toneColumn);
        const int needed = std::max(
            {sizeHintForColumn(column) + 4, horizontalHeader()->sectionSizeHint(column), hasBars ? width() / 9 : 0});
        if (isNewTable || needed > columnWidth(column))
            setColumnWidth(column, std::min(needed, fontMetrics().averageCharWidth() * 70));
    }
}

void PageView::pick(int pageRow) {
    const TableRow& row = m_model.page().rows[static_cast<std::size_t>(pageRow)];
    selectRow(pageRow);
    m_followed = row.target;
    const QScopedValueRollback picking(m_isPicking, true);
    if (row.stage)
        m_workspace.view.chooseStage(*row.stage);
    // Going through a list of records with the keys would lose the list at the first.
    else if (m_model.page().kind != TableKind::Journey || QApplication::mouseButtons() != Qt::NoButton)
        m_workspace.view.reveal(row.target, row.time);
}

void PageView::follow(const TableRow& row) {
    m_workspace.view.reveal(row.target, row.time);
    m_workspace.view.set(&ViewRequest::table, TableKind::Journey);
}

void PageView::scrollToRow(std::int64_t row) {
    m_pageBar->setValue(std::clamp(m_pageBar->value(), clampedRow(row - m_pageBar->pageStep() + 1), clampedRow(row)));
}

void PageView::moveTo(std::int64_t row) {
    const TablePage& page = m_model.page();
    if (page.rowCount == 0)
        return;
    row = std::clamp<std::int64_t>(row, 0, page.rowCount - 1);
    if (row >= page.firstRow && row < page.firstRow + std::ssize(page.rows)) {
        pick(static_cast<int>(row - page.firstRow));
    } else {
        m_wantedRow = row;
        scrollToRow(row);
    }
}

void PageView::keyPressEvent(QKeyEvent* event) {
    const std::int64_t current =
        m_wantedRow.value_or(m_model.page().firstRow + (selectionModel()->hasSelection() ? currentIndex().row() : -1));
    const int page = m_pageBar->pageStep();
    const QHash<int, std::int64_t> targets{
        {Qt::Key_Up, current - 1},          {Qt::Key_Down, current + 1}, {Qt::Key_PageUp, current - page},
        {Qt::Key_PageDown, current + page}, {Qt::Key_Home, 0},           {Qt::Key_End, m_model.page().rowCount}};
    if (event->matches(QKeySequence::Copy))
        copyRows(m_model.page(), selectionModel()->hasSelection() ? currentIndex().row() : -1, CopyFormat::Text);
    else if (const auto row = static_cast<std::size_t>(currentIndex().row());
             m_workspace.document.hasJob() && row < m_model.page().rows.size() &&
             (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        follow(m_model.page().rows[row]);
    else if (targets.contains(event->key()))
        moveTo(targets[event->key()]);
    else if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right)
        QApplication::sendEvent(horizontalScrollBar(), event);
    else
        QTableView::keyPressEvent(event);
}

void PageView::wheelEvent(QWheelEvent* event) {
    const bool isSideways = std::abs(event->angleDelta().x()) > std::abs(event->angleDelta().y());
    QApplication::sendEvent(isSideways ? horizontalScrollBar() : m_pageBar, event);
}

void PageView::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    requestRows();
}

void PageView::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (m_model.page().rowCount > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(Theme(palette()).muted);
    painter.drawText(viewport()->rect(), Qt::AlignCenter,
                     m_model.page().isPending ? tr("Working…")
                     : m_model.page().kind == TableKind::Journey
                         ? tr("Select a record or a row, or search for one, to follow it through the stages.")
                     : m_workspace.view.request().isNarrowed() ? tr("None that the search has found")
                                                               : tr("None at this moment"));
}

} // namespace tidemark
