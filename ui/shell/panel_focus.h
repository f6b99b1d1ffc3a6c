#pragma once

#include <QList>

class QMenu;
class QWidget;

namespace tidemark {

/// Adds the commands that move the keyboard's focus round the panels, in this order. Hidden ones are passed over.
void addPanelFocus(QMenu& menu, const QList<QWidget*>& panels);

} // namespace tidemark
