#pragma once

class QMenu;
class QWidget;

namespace tidemark {

void fillHelpMenu(QMenu& menu, QWidget& window);

} // namespace tidemark
