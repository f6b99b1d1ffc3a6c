#pragma once

#include <QAction>
#include <QMenu>

#include <functional>

namespace tidemark {

struct ActionSpec {
    /// The object name, and the icon if there is one of that name.
    QString name;
    QString text;
    QKeySequence shortcut;
    QString help;
};

/// Adds the action to the menu; its shortcut also works while the menu bar is hidden.
QAction* addCommand(QMenu& menu, const ActionSpec& spec, std::function<void()> run);
QAction* addToggle(QMenu& menu, const ActionSpec& spec, bool isOn, std::function<void(bool)> toggle);
/// A submenu of which one entry is checked.
QList<QAction*> addChoices(QMenu& menu, const QString& title, const QStringList& choices, int current,
                           const std::function<void(int)>& choose);

/// Lets buttons, lists and sliders keep Space and the arrows while they have the focus; elsewhere those keys play and
/// step.
void protectControlKeys(QObject& window);

} // namespace tidemark
