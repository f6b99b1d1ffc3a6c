#include "shell/debug_menu.h"

#include "runtime/session.h"
#include "shell/actions.h"

#include <QMenu>

namespace tidemark {

void fillDebugMenu(QMenu& menu, Workspace& workspace) {
    const std::array kinds{std::tuple(IncidentKind::Drop, "Drop", QMenu::tr("Drop"), Qt::Key_D),
                           std::tuple(IncidentKind::LateFiring, "LateFiring", QMenu::tr("Late Firing"), Qt::Key_G),
                           std::tuple(IncidentKind::Stall, "Stall", QMenu::tr("Stall"), Qt::Key_W)};
    for (const auto& [kind, name, title, key] : kinds) {
        const auto seek = [&workspace, kind = kind](bool isForward) {
            workspace.view.followPlayhead();
            workspace.link.post(
                [kind, isForward](Session& session) { session.transport().seekIncident(kind, isForward); });
        };
        addCommand(menu, {QString("next") + name, QMenu::tr("Next %1").arg(title), key}, [seek] {
            seek(true);
        })->setIconText(QMenu::tr("Next %1").arg(title.toLower()));
        addCommand(menu, {QString("previous") + name, QMenu::tr("Previous %1").arg(title), Qt::SHIFT | key},
                   [seek] { seek(false); });
    }
    QMenu& pauses = *menu.addMenu(QMenu::tr("&Pause At"));
    for (const auto& [kind, name, title, key] : kinds) {
        addToggle(pauses, {QString("pauseAt") + name, QMenu::tr("Each %1").arg(title)}, false,
                  [&workspace, kind = kind](bool isOn) {
                      workspace.link.post(
                          [kind, isOn](Session& session) { session.transport().setPausesOn(kind, isOn); });
                  });
    }
    menu.addSeparator();
    QAction* compare =
        addToggle(menu,
                  {"compare", QMenu::tr("&Compare"), Qt::Key_C,
                   QMenu::tr("Pin these settings as A, and see your edits beside them as B")},
                  false, [&workspace](bool isOn) {
                      workspace.document.setPinned(isOn ? std::optional(workspace.document.scenario()) : std::nullopt);
                      workspace.link.post([isOn](Session& session) { session.comparison().setOn(isOn); });
                  });
    QObject::connect(&workspace.link, &SessionLink::detailsChanged, compare, [compare, &workspace] {
        // A stale frame may be from before the comparison began.
        if (!workspace.link.isUpToDate() || workspace.link.frame().isStale)
            return;
        compare->setChecked(workspace.link.frame().isComparing);
        if (!compare->isChecked())
            workspace.document.setPinned(std::nullopt);
    });
}

} // namespace tidemark
