#include "shell/main_window.h"

#include "charts/charts_panel.h"
#include "forms/form_text.h"
#include "forms/settings_panel.h"
#include "panels/banner.h"
#include "panels/counters.h"
#include "panels/inspector.h"
#include "panels/join_panel.h"
#include "panels/tune_panel.h"
#include "shell/actions.h"
#include "shell/debug_menu.h"
#include "shell/export_commands.h"
#include "shell/help_menu.h"
#include "shell/import_command.h"
#include "shell/prompts.h"
#include "shell/status_strip.h"
#include "shell/transport_bar.h"
#include "shell/view_menu.h"
#include "tables/tables_panel.h"
#include "timeline/timeline_panel.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QUndoStack>

namespace tidemark {
namespace {

QSplitter* makeSplitter(const QString& name, Qt::Orientation orientation, QWidget* first, QWidget* second,
                        const QList<int>& sizes) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setHandleWidth(6);
    splitter->addWidget(first);
    splitter->addWidget(second);
    splitter->setSizes(sizes);
    return splitter;
}

} // namespace

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent) {
    setWindowIcon(QIcon(":/icons/tidemark.svg"));
    setAcceptDrops(true);
    protectControlKeys(*this);
    buildCentre();
    buildMenus();
    setStatusBar(new StatusStrip(m_workspace));
    restoreLayout();
    m_timeline->canvas().setFocus();

    m_workspace.askForPassword = [this](const InputSettings& input) { return promptForPassword(*this, input); };
    connect(m_files, &FileCommands::failed, m_banner, &Banner::say);
    connect(m_files, &FileCommands::opened, this, [this](const QString& title) {
        m_title = title;
        m_errors.clear();
        m_banner->say({});
        showTitle();
    });
    connect(&m_workspace.document, &ScenarioDocument::replaced, this, [this] { m_knownFields.clear(); });
    connect(&m_workspace.document, &ScenarioDocument::edited, this, &MainWindow::showTitle);
    connect(&m_workspace.link, &SessionLink::detailsChanged, this, &MainWindow::followFrame);
}

MainWindow::~MainWindow() {
    // The parts refer to the workspace, so they have to go before it does.
    while (auto* child = findChild<QWidget*>(QString(), Qt::FindDirectChildrenOnly))
        delete child;
}

void MainWindow::buildCentre() {
    m_banner = new Banner;
    m_timeline = new TimelinePanel(m_workspace);
    QSplitter* lower = makeSplitter("details", Qt::Horizontal, makeChartsPanel(m_workspace),
                                    makeTablesPanel(m_workspace), {4300, 5700});
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(4, 6, 4, 4);
    layout->setSpacing(6);
    layout->addWidget(m_banner);
    layout->addWidget(new Counters(m_workspace));
    m_details = lower;
    m_tune = new TunePanel(m_workspace);
    m_tune->hide();
    QSplitter* rows = makeSplitter("rows", Qt::Vertical, m_timeline, lower, {});
    rows->insertWidget(1, new JoinPanel(m_workspace.link));
    rows->addWidget(m_tune);
    rows->setSizes({6900, 2600, 3100, 4200});
    layout->addWidget(rows, 1);
    setCentralWidget(centre);
}

void MainWindow::buildMenus() {
    QMenu& file = *menuBar()->addMenu(tr("&File"));
    m_files = new FileCommands(m_workspace, *this, file);
    new ImportCommand(m_workspace, *m_files, *this, file);
    auto* exports = new ExportCommands(m_workspace, *this, *file.addMenu(tr("&Export")));
    connect(exports, &ExportCommands::failed, m_banner, &Banner::say);
    connect(exports, &ExportCommands::written, this,
            [this](const QString& path) { statusBar()->showMessage(tr("Wrote %1").arg(path), 6000); });
    file.addSeparator();
    addCommand(file, {"quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q}, [this] { close(); });

    QMenu& edit = *menuBar()->addMenu(tr("&Edit"));
    QUndoStack* undoStack = m_workspace.document.undoStack();
    QAction* undo = addCommand(edit, {"undo", tr("&Undo"), QKeySequence::Undo}, [undoStack] { undoStack->undo(); });
    QAction* redo =
        addCommand(edit, {"redo", tr("&Redo"), Qt::CTRL | Qt::SHIFT | Qt::Key_Z}, [undoStack] { undoStack->redo(); });
    undo->setEnabled(false);
    redo->setEnabled(false);
    connect(undoStack, &QUndoStack::canUndoChanged, undo, &QAction::setEnabled);
    connect(undoStack, &QUndoStack::canRedoChanged, redo, &QAction::setEnabled);
    edit.addSeparator();
    addCommand(edit, {"findKey", tr("&Find a Key"), QKeySequence::Find}, [this] { m_timeline->focusSearch(); });

    QMenu& view = *menuBar()->addMenu(tr("&View"));
    fillViewMenu(view, m_workspace);
    view.addSeparator();
    m_settings = new SettingsPanel(m_workspace.document);
    addDock("settingsDock", tr("Settings"), m_settings, Qt::LeftDockWidgetArea, view);
    auto* inspector = new Inspector(m_workspace);
    addDock("inspectorDock", tr("Inspector"), inspector, Qt::RightDockWidgetArea, view);
    connect(inspector, &Inspector::extractWanted, exports, &ExportCommands::askAndExtract);

    QMenu& run = *menuBar()->addMenu(tr("&Run"));
    QMenu& debug = *menuBar()->addMenu(tr("&Debug"));
    fillDebugMenu(debug, m_workspace);
    QAction* tune = addToggle(debug, {"tune", tr("&Tune"), Qt::Key_T, tr("Try late-data policies on these events")},
                              false, [this](bool isOn) {
                                  m_tune->setVisible(isOn);
                                  m_details->setVisible(!isOn);
                              });
    connect(m_tune, &TunePanel::closeWanted, tune, &QAction::trigger);
    connect(inspector, &Inspector::tuningWanted, tune, [tune] {
        if (!tune->isChecked())
            tune->trigger();
    });
    addToolBar(new TransportBar(m_workspace, run, *this));
    fillHelpMenu(*menuBar()->addMenu(tr("&Help")), *this);
}

void MainWindow::addDock(const QString& name, const QString& title, QWidget* content, Qt::DockWidgetArea area,
                         QMenu& menu) {
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(name);
    dock->setWidget(content);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    addDockWidget(area, dock);
    menu.addAction(dock->toggleViewAction());
}

void MainWindow::showTitle() {
    setWindowTitle(QString(m_title).replace("[*]", "[*][*]") + "[*] – Tidemark");
    setWindowModified(m_workspace.document.isModified());
}

void MainWindow::followFrame() {
    const Frame& frame = m_workspace.link.frame();
    if (frame.errors != m_errors) {
        m_errors = frame.errors;
        m_banner->say(toStringList(m_errors).join('\n'));
    }
    if (frame.picture)
        m_settings->setDelayScale(frame.picture->longDelay);
    for (std::size_t table = 0; frame.join && table < frame.join->inputs.size(); ++table)
        m_settings->setKnownColumns(frame.join->inputs[table], toStringList(frame.join->tables[table].columns));
    m_knownFields.resize(frame.inputs.size());
    for (std::size_t input = 0; input < frame.inputs.size(); ++input) {
        if (std::exchange(m_knownFields[input], frame.inputs[input].fields) != frame.inputs[input].fields)
            m_settings->setKnownFields(input, toStringList(m_knownFields[input]));
    }
}

void MainWindow::saveLayout() {
    QSettings settings;
    settings.setValue("geometry", saveGeometry());
    settings.setValue("docks", saveState());
    for (const QSplitter* splitter : centralWidget()->findChildren<QSplitter*>())
        settings.setValue("splitters/" + splitter->objectName(), splitter->saveState());
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.95));
    restoreState(settings.value("docks").toByteArray());
    for (QSplitter* splitter : centralWidget()->findChildren<QSplitter*>())
        splitter->restoreState(settings.value("splitters/" + splitter->objectName()).toByteArray());
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files->mayDiscard());
    if (event->isAccepted())
        saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, because the program that the file came from waits until this returns.
    const QString path = event->mimeData()->urls().value(0).toLocalFile();
    QMetaObject::invokeMethod(
        this, [this, path] { m_files->open(path); }, Qt::QueuedConnection);
    event->acceptProposedAction();
}

} // namespace tidemark
