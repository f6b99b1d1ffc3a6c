#include "shell/panel_focus.h"

#include "shell/actions.h"

#include <QScrollArea>

namespace tidemark {
namespace {

/// The topmost control that Tab would stop at; null if none is on the screen.
QWidget* firstControl(QWidget& panel) {
    const auto placeOf = [&](const QWidget* control) {
        const QPoint corner = control->mapTo(&panel, QPoint());
        return std::pair(corner.y(), corner.x());
    };
    QWidget* first = nullptr;
    for (QWidget* control : panel.findChildren<QWidget*>() + QList{&panel}) {
        const bool isStop = (control->focusPolicy() & Qt::TabFocus) != 0 && control->isEnabled() &&
                            qobject_cast<QScrollArea*>(control) == nullptr && !control->visibleRegion().isEmpty();
        if (isStop && (first == nullptr || placeOf(control) < placeOf(first)))
            first = control;
    }
    return first;
}

void moveFocus(const QList<QWidget*>& panels, qsizetype by) {
    const QWidget* focus = panels.front()->window()->focusWidget();
    const auto focused = std::ranges::find_if(panels, [&](const QWidget* panel) { return panel->isAncestorOf(focus); });
    // From outside the panels, the first step lands on the first or the last.
    const qsizetype current = focused != panels.end() ? focused - panels.begin() : by > 0 ? -1 : 0;
    for (qsizetype step = 1; step <= panels.size(); ++step) {
        if (QWidget* control = firstControl(*panels[(current + panels.size() + step * by) % panels.size()])) {
            control->setFocus(Qt::TabFocusReason);
            control->window()->setAttribute(Qt::WA_KeyboardFocusChange);
            return;
        }
    }
}

} // namespace

void addPanelFocus(QMenu& menu, const QList<QWidget*>& panels) {
    addCommand(menu, {"nextPanel", QMenu::tr("Go to the Next Panel"), Qt::Key_F6}, [panels] { moveFocus(panels, 1); });
    addCommand(menu, {"previousPanel", QMenu::tr("Go to the Previous Panel"), Qt::SHIFT | Qt::Key_F6},
               [panels] { moveFocus(panels, -1); });
}

} // namespace tidemark
