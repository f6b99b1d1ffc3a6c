#pragma once

#include <QString>

#include <functional>

class QMenu;
class QWidget;

namespace tidemark {

/// `placeOnScreen` gives the place in the manual that describes what is on screen.
void fillHelpMenu(QMenu& menu, QWidget& window, const std::function<QString()>& placeOnScreen);

} // namespace tidemark
