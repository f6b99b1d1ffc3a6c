#pragma once

#include "state/workspace.h"

class QMenu;

namespace tidemark {

enum class CopyFormat { Text, Markdown };

/// Puts a row of the page on the clipboard under the titles, or with -1 all its rows.
void copyRows(const TablePage& page, int row, CopyFormat format);
/// Shows only the row's key, or its value if it is a row of a breakdown.
void narrowToRow(ViewState& view, const TableRow& row);
/// The context menu for a row of the page, or with -1 for none.
void fillTableMenu(QMenu& menu, Workspace& workspace, const TablePage& page, int row);
/// The fields of all inputs, as far as they have been read.
QStringList knownFields(const Frame& frame);

} // namespace tidemark
