#pragma once

#include "state/theme.h"
#include "view/picture.h"

#include <QAbstractTableModel>

namespace tidemark {

/// Holds only the rows in view, so a table of millions costs no more than a short one.
class PageModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// The share of the cell that a bar fills.
    static constexpr int kBarRole = Qt::UserRole;

    using QAbstractTableModel::QAbstractTableModel;

    const TablePage& page() const { return m_page; }
    void setPage(const TablePage& page);

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    TablePage m_page;
};

} // namespace tidemark
