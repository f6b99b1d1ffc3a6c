#include "shell/actions.h"

#include "state/theme.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QAbstractSlider>
#include <QActionGroup>
#include <QApplication>
#include <QComboBox>
#include <QFile>
#include <QKeyEvent>
#include <QTabBar>

namespace tidemark {
namespace {

class ControlKeyFilter : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::ShortcutOverride)
            return false;
        const auto* key = static_cast<QKeyEvent*>(event);
        const QWidget* focus = QApplication::focusWidget();
        const bool isCombo = qobject_cast<const QComboBox*>(focus) != nullptr;
        const bool takesSpace = isCombo || qobject_cast<const QAbstractButton*>(focus) != nullptr;
        const bool takesArrows = isCombo || qobject_cast<const QAbstractSlider*>(focus) != nullptr ||
                                 qobject_cast<const QTabBar*>(focus) != nullptr ||
                                 qobject_cast<const QAbstractItemView*>(focus) != nullptr;
        // Page Up and Page Down are not among them. They turn a lesson's pages, and are free outside a lesson.
        const bool isArrow = key->key() >= Qt::Key_Home && key->key() <= Qt::Key_Down;
        if (key->modifiers() == Qt::NoModifier && (key->key() == Qt::Key_Space ? takesSpace : isArrow && takesArrows))
            event->accept();
        return false;
    }
};

QAction* addAction(QMenu& menu, const ActionSpec& spec) {
    QAction* action = menu.addAction(spec.text);
    action->setObjectName(spec.name);
    action->setShortcut(spec.shortcut);
    if (QFile::exists(":/icons/" + spec.name + ".svg"))
        action->setIcon(themedIcon(spec.name));
    const QString help = spec.help.isEmpty() ? action->toolTip() : spec.help;
    action->setToolTip(spec.shortcut.isEmpty() ? help
                                               : help + " (" + spec.shortcut.toString(QKeySequence::NativeText) + ")");
    QWidget* window = &menu;
    while (window->parentWidget() != nullptr)
        window = window->parentWidget();
    window->addAction(action);
    return action;
}

} // namespace

QAction* addCommand(QMenu& menu, const ActionSpec& spec, std::function<void()> run) {
    QAction* action = addAction(menu, spec);
    QObject::connect(action, &QAction::triggered, action, std::move(run));
    return action;
}

QAction* addToggle(QMenu& menu, const ActionSpec& spec, bool isOn, std::function<void(bool)> toggle) {
    QAction* action = addAction(menu, spec);
    action->setCheckable(true);
    action->setChecked(isOn);
    QObject::connect(action, &QAction::triggered, action, std::move(toggle));
    return action;
}

QList<QAction*> addChoices(QMenu& menu, const QString& title, const QStringList& choices, int current,
                           const std::function<void(int)>& choose) {
    QMenu* submenu = menu.addMenu(title);
    auto* group = new QActionGroup(submenu);
    for (int index = 0; index < choices.size(); ++index)
        group->addAction(
            addToggle(*submenu, {.text = choices[index]}, index == current, [choose, index](bool) { choose(index); }));
    return group->actions();
}

void protectControlKeys(QObject& window) {
    window.installEventFilter(new ControlKeyFilter(&window));
}

} // namespace tidemark
