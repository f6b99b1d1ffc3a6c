#pragma once

#include "state/workspace.h"
#include "tables/page_model.h"

#include <QTableView>

class QScrollBar;

namespace tidemark {

/// Shows a page of a long table. Its scroll bar asks the worker for another page rather than moving the view.
class PageView : public QTableView {
    Q_OBJECT

public:
    explicit PageView(Workspace& workspace, QWidget* parent = nullptr);

    /// To be placed beside the view.
    QScrollBar* pageBar() { return m_pageBar; }

    /// The selection is changing because the user has picked one of its rows.
    bool isPicking() const { return m_isPicking; }

protected:
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh();
    void sortBy(int column);
    void showSort();
    void requestRows();
    void pick(int pageRow);
    void moveTo(std::int64_t row);
    /// Shows the journey of a row of a job.
    void follow(const TableRow& row);
    void scrollToRow(std::int64_t row);
    void fitColumns(bool isNewTable);

    Workspace& m_workspace;
    PageModel m_model;
    QScrollBar* m_pageBar;
    /// A row reached by keyboard, to be selected once its page has come.
    std::optional<std::int64_t> m_wantedRow;
    /// The selection that the table last scrolled to.
    Selection m_followed;
    bool m_isPicking = false;
};

} // namespace tidemark
