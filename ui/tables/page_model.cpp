#include "tables/page_model.h"

#include "forms/form_text.h"

#include <QApplication>

namespace tidemark {

void PageModel::setPage(const TablePage& page) {
    if (page.columns != m_page.columns || page.rows.size() != m_page.rows.size()) {
        beginResetModel();
        m_page = page;
        endResetModel();
        return;
    }
    m_page = page;
    if (rowCount() > 0)
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
}

int PageModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_page.rows.size());
}

int PageModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_page.columns.size());
}

QVariant PageModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid())
        return {};
    const TableRow& row = m_page.rows[static_cast<std::size_t>(index.row())];
    const auto column = static_cast<std::size_t>(index.column());
    if (role == Qt::DisplayRole)
        return formText(row.cells[column]).replace('\n', ' ');
    if (role == Qt::ToolTipRole)
        return formToolTip(formText(row.cells[column]));
    if (role == Qt::ForegroundRole && column == m_page.toneColumn && row.tone != Tone::Neutral)
        return Theme(QApplication::palette()).textOf(row.tone);
    if (role == kBarRole && column == m_page.toneColumn)
        return row.bar;
    return {};
}

QVariant PageModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole || section < 0 || section >= columnCount())
        return {};
    return formText(m_page.columns[static_cast<std::size_t>(section)]);
}

} // namespace tidemark
