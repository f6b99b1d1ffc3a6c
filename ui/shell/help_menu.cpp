#include "shell/help_menu.h"

#include "panels/term_tips.h"
#include "shell/actions.h"
#include "shell/tour.h"

#include <QApplication>
#include <QBoxLayout>
#include <QMessageBox>
#include <QTextBrowser>

namespace tidemark {
namespace {

void showGlossary(QWidget& window) {
    auto* dialog = new QDialog(&window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(QMenu::tr("Glossary"));
    dialog->resize(680, 560);
    auto* page = new QTextBrowser;
    QString html;
    for (const Term& term : glossary().terms())
        html += describeTerm(term);
    page->setHtml(html);
    (new QVBoxLayout(dialog))->addWidget(page);
    dialog->show();
}

} // namespace

void fillHelpMenu(QMenu& menu, QWidget& window) {
    addCommand(menu, {"tour", QMenu::tr("T&our of the Screen")}, [&window] { new Tour(window); });
    addCommand(menu, {"glossary", QMenu::tr("&Glossary")}, [&window] { showGlossary(window); });
    addCommand(menu, {"timelineHelp", QMenu::tr("Reading the &Timeline"), QKeySequence::HelpContents}, [&window] {
        QMessageBox::information(
            &window, QMenu::tr("Reading the timeline"),
            QMenu::tr(
                "<p>Event time runs to the right and arrival time up, so an event with no delay lies on the dashed "
                "diagonal. The purple staircase is the watermark.</p>"
                "<p>A window is a box: blue from its first event, a green bar where the watermark passes its end and "
                "it fires, and amber while it still takes late events. An event above its box came too late.</p>"
                "<p>Click anything to have it explained. The wheel zooms, Ctrl or middle drag pans, and left drag "
                "selects a range. Click a key's name to see that key alone.</p>"));
    });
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
