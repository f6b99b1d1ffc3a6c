#include "shell/help_menu.h"

#include "shell/actions.h"
#include "shell/manual_window.h"
#include "shell/tour.h"

#include <QApplication>
#include <QMessageBox>

namespace tidemark {
namespace {

void showManual(QWidget& window, const QString& place) {
    auto* manual = window.findChild<ManualWindow*>();
    (manual != nullptr ? manual : new ManualWindow(window))->showPlace(place);
}

} // namespace

void fillHelpMenu(QMenu& menu, QWidget& window, const std::function<QString()>& placeOnScreen) {
    addCommand(menu, {"screenHelp", QMenu::tr("Help on This &Screen"), QKeySequence::HelpContents},
               [&window, placeOnScreen] { showManual(window, placeOnScreen()); });
    for (const auto& [name, title, place] :
         {std::tuple("manual", QMenu::tr("&Manual"), "../README.md"),
          {"timelineHelp", QMenu::tr("Reading the &Timeline"), "window.md#reading-the-timeline"},
          {"glossary", QMenu::tr("&Glossary"), "glossary.md"}})
        addCommand(menu, {name, title}, [&window, page = place] { showManual(window, page); });
    addCommand(menu, {"tour", QMenu::tr("T&our of the Screen")}, [&window] { new Tour(window); });
    addCommand(menu, {"about", QMenu::tr("&About Tidemark")}, [&window] {
        QMessageBox::about(
            &window, QMenu::tr("About Tidemark"),
            QMenu::tr("<p><b>Tidemark %1</b>, a monitor and debugger for stream windows.</p>"
                      "<p>Its source is under the MIT licence. This program links Qt Charts, so it falls "
                      "under the GNU General Public License, version 3.</p>")
                .arg(QApplication::applicationVersion()));
    });
}

} // namespace tidemark
