#include "shell/edit_menu.h"

#include "panels/search_bar.h"
#include "sandbox/event_bar.h"
#include "sandbox/event_dragger.h"
#include "shell/actions.h"
#include "shell/file_commands.h"
#include "timeline/timeline_panel.h"

#include <QUndoStack>

namespace tidemark {
namespace {

void addUndo(QMenu& menu, QUndoStack& stack) {
    QAction* undo = addCommand(menu, {"undo", QMenu::tr("&Undo"), QKeySequence::Undo}, [&stack] { stack.undo(); });
    QAction* redo =
        addCommand(menu, {"redo", QMenu::tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z}, [&stack] { stack.redo(); });
    undo->setEnabled(false);
    redo->setEnabled(false);
    QObject::connect(&stack, &QUndoStack::canUndoChanged, undo, &QAction::setEnabled);
    QObject::connect(&stack, &QUndoStack::canRedoChanged, redo, &QAction::setEnabled);
}

QList<QAction*> addNudges(QMenu& menu, EventEditor& editor) {
    QList<QAction*> actions;
    for (const auto& [name, text, key, right, up] :
         {std::tuple("happenEarlier", QMenu::tr("Make It Happen Earlier"), Qt::Key_Left, -1, 0),
          std::tuple("happenLater", QMenu::tr("Make It Happen Later"), Qt::Key_Right, 1, 0),
          std::tuple("arriveEarlier", QMenu::tr("Make It Arrive Earlier"), Qt::Key_Down, 0, -1),
          std::tuple("arriveLater", QMenu::tr("Make It Arrive Later"), Qt::Key_Up, 0, 1)})
        actions << addCommand(menu, {name, text, Qt::SHIFT | key},
                              [&editor, right = right, up = up] { editor.nudge(right, up); });
    return actions;
}

void addSandbox(QMenu& menu, Workspace& workspace, FileCommands& files, TimelinePanel& timeline) {
    auto* editor = new EventEditor(workspace, &timeline);
    new EventDragger(*editor, timeline.canvas());
    QAction* toggle =
        addToggle(menu, {"editEvents", QMenu::tr("&Edit Events"), Qt::Key_E}, false, [editor, &files](bool isOn) {
            editor->setOn(isOn);
            if (isOn && !editor->isOn())
                files.offerSandboxCopy();
        });
    QAction* add = addCommand(menu, {"addEvent", QMenu::tr("&Add an Event"), Qt::Key_Insert},
                              [editor] { editor->addBesideSelected(); });
    QAction* remove = addCommand(menu, {"deleteEvent", QMenu::tr("&Delete the Event"), QKeySequence::Delete},
                                 [editor] { editor->remove(); });
    QAction* clear =
        addCommand(menu, {"clearEvents", QMenu::tr("C&lear All Events")}, [editor] { editor->removeAll(); });
    clear->setIconText(QMenu::tr("Clear"));
    auto* done = new QAction(QMenu::tr("Done"), editor);
    QObject::connect(done, &QAction::triggered, toggle, &QAction::trigger);
    add->setIconText(QMenu::tr("Add"));
    remove->setIconText(QMenu::tr("Delete"));
    auto* bar = new EventBar(*editor, {add, remove, clear, files.parent()->findChild<QAction*>("saveLesson"), done});
    timeline.addBar(bar);
    QObject::connect(bar, &EventBar::left, &timeline.canvas(), qOverload<>(&QWidget::setFocus));

    const QList<QAction*> onSelection =
        QList{remove, addCommand(menu, {"eventFields", QMenu::tr("&Change Its Fields"), Qt::Key_F2},
                                 [bar] { bar->focusFields(); })} +
        addNudges(menu, *editor);
    const auto refresh = [=] {
        toggle->setChecked(editor->isOn());
        add->setEnabled(editor->isOn());
        clear->setEnabled(editor->isOn());
        for (QAction* action : onSelection)
            action->setEnabled(editor->selected().has_value());
    };
    refresh();
    QObject::connect(editor, &EventEditor::switched, toggle, refresh);
    QObject::connect(editor, &EventEditor::selectionChanged, toggle, refresh);
    QObject::connect(editor, &EventEditor::failed, &files, &FileCommands::failed);
    QObject::connect(&files, &FileCommands::sandboxOpened, editor, [editor] { editor->setOn(true); });
}

} // namespace

void fillEditMenu(QMenu& menu, Workspace& workspace, FileCommands& files, TimelinePanel& timeline, SearchBar& search) {
    addUndo(menu, *workspace.document.undoStack());
    menu.addSeparator();
    addCommand(menu, {"findKey", QMenu::tr("&Find"), QKeySequence::Find}, [&search] { search.focusText(); });
    menu.addSeparator();
    addSandbox(menu, workspace, files, timeline);
}

} // namespace tidemark
