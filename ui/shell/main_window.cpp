#include "shell/main_window.h"

#include "charts/charts_panel.h"
#include "formats/scenario/job_script.h"
#include "formats/scenario/setting_scope.h"
#include "forms/form_text.h"
#include "forms/quick_settings.h"
#include "forms/settings_panel.h"
#include "job/job_panel.h"
#include "job/table_sources.h"
#include "lessons/lesson_editor.h"
#include "lessons/lessons_dock.h"
#include "panels/banner.h"
#include "panels/counters.h"
#include "panels/findings_list.h"
#include "panels/inspector.h"
#include "panels/join_panel.h"
#include "panels/search_bar.h"
#include "panels/selection_page.h"
#include "panels/tune_panel.h"
#include "shell/actions.h"
#include "shell/debug_menu.h"
#include "shell/edit_menu.h"
#include "shell/export_commands.h"
#include "shell/help_menu.h"
#include "shell/import_command.h"
#include "shell/panel_focus.h"
#include "shell/prompts.h"
#include "shell/report_commands.h"
#include "shell/screen_modes.h"
#include "shell/status_strip.h"
#include "shell/tool_bar.h"
#include "shell/view_menu.h"
#include "studies/audit_panel.h"
#include "studies/engines_panel.h"
#include "studies/job_tune_panel.h"
#include "tables/details_panel.h"
#include "timeline/timeline_image.h"
#include "timeline/timeline_panel.h"

#include <QActionGroup>
#include <QBoxLayout>
#include <QCloseEvent>
#include <QDockWidget>
#include <QMenuBar>
#include <QMimeData>
#include <QPointer>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTabBar>
#include <QTimer>
#include <QToolButton>
#include <QUndoStack>

namespace tidemark {
namespace {

/// A layout that was saved under another name is of other panels, and is left alone.
constexpr const char* kLayoutKey = "layout/panels";
constexpr const char* kJoinSplitKey = "layout/join";

/// Only one of the two shows at a time.
QWidget* eitherOf(QWidget* ofScenario, QWidget* ofJob) {
    auto* both = new QWidget;
    auto* layout = new QVBoxLayout(both);
    layout->setContentsMargins({});
    layout->addWidget(ofScenario);
    layout->addWidget(ofJob);
    ofJob->hide();
    return both;
}

} // namespace

MainWindow::MainWindow(QWidget* parent) : QMainWindow(parent) {
    setWindowIcon(QIcon(":/icons/tidemark.svg"));
    setAcceptDrops(true);
    protectControlKeys(*this);
    buildCentre();
    buildMenus();
    setStatusBar(new StatusStrip(m_workspace));
    m_modes = new ScreenModes(*this, {.tools = {m_settingsDock, m_detailsDock},
                                      .frame = {menuBar(), statusBar(), m_settingsDock, m_inspectorDock, m_detailsDock},
                                      .lessons = m_lessons,
                                      .studies = m_studies,
                                      .join = m_join,
                                      .sliders = m_sliders,
                                      .transport = m_transport});
    restoreLayout();
    m_lessons->hide();
    m_editor->hide();
    m_timeline->canvas().setFocus();

    m_workspace.askForPassword = [this](const InputSettings& input) { return promptForPassword(*this, input); };
    m_workspace.askToSaveCapture = [this](Seq records) { return promptToSaveCapture(*this, records); };
    connect(m_files, &FileCommands::failed, m_banner, &Banner::say);
    connect(&m_workspace, &Workspace::applied, this, [this](const QString& change) {
        statusBar()->showMessage(tr("Applied: %1. Ctrl+Z takes it back.").arg(change), 8000);
    });
    connect(m_search, &SearchBar::failed, m_banner, &Banner::say);
    connect(&m_job->sources(), &TableSources::failed, m_files, &FileCommands::failed);
    connect(m_files, &FileCommands::aboutToSave, m_job, &JobPanel::commit);
    m_files->offerToJob = [this](const QString& path) { return m_job->sources().takeFile(path); };
    connect(&m_workspace.document, &ScenarioDocument::replaced, this, &MainWindow::followKindOfDocument);
    connect(&m_inspector->findings(), &FindingsList::arose, this,
            [this](const QString& title) { statusBar()->showMessage(tr("New finding: %1").arg(title), 8000); });
    connect(&m_workspace.document, &ScenarioDocument::edited, this, &MainWindow::fitSettings);
    connect(m_files, &FileCommands::opened, this, [this](const QString& title) {
        m_title = title;
        m_errors.clear();
        m_banner->say({});
        showTitle();
    });
    connect(&m_workspace.document, &ScenarioDocument::replaced, this, [this] {
        m_knownFields.clear();
        m_modes->setSketching(false);
        if (!m_lessons->guide().lesson())
            m_lessons->hide();
    });
    connect(&m_workspace.document, &ScenarioDocument::edited, this, &MainWindow::showTitle);
    connect(m_workspace.document.undoStack(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
    connect(&m_workspace.link, &SessionLink::detailsChanged, this, &MainWindow::followFrame);
    connect(&m_lessons->guide(), &LessonGuide::changed, this, &MainWindow::followLesson);
    connect(m_editor, &QDockWidget::visibilityChanged, this, &MainWindow::followLesson);
    connect(m_files, &FileCommands::sandboxOpened, this, [this] { m_modes->setSketching(true); });
}

MainWindow::~MainWindow() {
    m_workspace.document.undoStack()->disconnect(this);
    m_editor->disconnect(this);
    // The parts refer to the workspace, so they have to go before it does.
    // The tab bars of the docks belong to Qt's layout, which uses them to the end.
    const QList<QWidget*> children = findChildren<QWidget*>(Qt::FindDirectChildrenOnly);
    for (const QPointer<QWidget>& child : QList<QPointer<QWidget>>(children.begin(), children.end())) {
        if (qobject_cast<QTabBar*>(child) == nullptr)
            delete child;
    }
}

void MainWindow::welcome() {
    m_lessons->showStartPage();
    QSettings settings;
    if (!settings.contains("hasToured"))
        QTimer::singleShot(0, findChild<QAction*>("tour"), &QAction::trigger);

    settings.setValue("hasToured", true);
}

void MainWindow::buildCentre() {
    m_banner = new Banner;
    m_timeline = new TimelinePanel(m_workspace);
    m_search = new SearchBar(m_workspace);
    auto* rows = new QSplitter(Qt::Vertical);
    rows->addWidget(m_timeline);
    rows->addWidget(m_join = new JoinPanel(m_workspace));
    rows->setSizes({6900, 4000});
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_banner);
    layout->addWidget(rows, 1);
    layout->addWidget(m_sliders = new QuickSettings(m_workspace.document, QBoxLayout::LeftToRight));
    m_sliders->setContentsMargins(12, 4, 12, 4);
    m_sliders->hide();
    setCentralWidget(centre);
}

void MainWindow::buildMenus() {
    const auto addMenu = [this](const QString& title) -> QMenu& { return *menuBar()->addMenu(title); };
    fillFileMenu(addMenu(tr("&File")));
    fillEditMenu(addMenu(tr("&Edit")), m_workspace, *m_files, *m_timeline, *m_search);
    QMenu& view = addMenu(tr("&View"));
    QMenu& run = addMenu(tr("&Run"));
    QMenu& debug = addMenu(tr("&Debug"));
    fillViewMenu(view, m_workspace);
    view.addSeparator();
    buildDocks(view);
    buildTeaching(addMenu(tr("&Lessons")));
    buildDetails(view);
    addPanelFocus(view, {&m_timeline->canvas(), m_details, m_lessons->widget(), m_inspector, m_settingsDock->widget()});
    addPresenting(view);
    fillDebugMenu(debug, m_workspace);
    addStudies(debug);
    addToolBar(m_transport = new ToolBar(m_workspace, run, *m_search, *this));
    fillHelpMenu(addMenu(tr("&Help")), *this, [this] { return placeInManual(); });
}

void MainWindow::fillFileMenu(QMenu& menu) {
    m_files = new FileCommands(m_workspace, *this, menu);
    new ImportCommand(m_workspace, *m_files, *this, menu);
    QMenu& exportMenu = *menu.addMenu(tr("&Export"));
    addCommand(exportMenu, {"exportPicture", tr("&Timeline as a Picture…"), Qt::CTRL | Qt::Key_P}, [this] {
        const QString path = chooseFileToWrite(*this, tr("Save the timeline as a picture"), "timeline",
                                               {tr("PNG (*.png)"), tr("SVG (*.svg)")});
        if (!path.isEmpty())
            m_exports->report(saveTimelineImage(m_timeline->canvas(), path), path);
    });
    m_exports = new ExportCommands(m_workspace, *this, exportMenu);
    exportMenu.addSeparator();
    addCommand(exportMenu, {"exportLesson", tr("This &Lesson as a Web Page…")}, [this] {
        m_exports->askAndExportPage(m_lessons->guide().lesson());
    })->setEnabled(false);
    addCommand(exportMenu, {"exportCourse", tr("The &Course as a Web Page…")},
               [this] { m_exports->askAndExportPage(std::nullopt); });
    connect(m_exports, &ExportCommands::failed, m_banner, &Banner::say);
    const auto sayWritten = [this](const QString& path) { statusBar()->showMessage(tr("Wrote %1").arg(path), 6000); };
    connect(m_exports, &ExportCommands::written, this, sayWritten);
    connect(m_files, &FileCommands::written, this, sayWritten);
    auto* reports = new ReportCommands(m_workspace, *this, menu);
    connect(reports, &ReportCommands::failed, m_banner, &Banner::say);
    connect(reports, &ReportCommands::progressed, this,
            [this](const QString& text) { statusBar()->showMessage(text, 6000); });

    menu.addSeparator();
    addCommand(menu, {"quit", tr("&Quit"), Qt::CTRL | Qt::Key_Q}, [this] { close(); });
}

void MainWindow::buildDocks(QMenu& view) {
    m_settingsDock =
        addPanel(eitherOf(m_settings = new SettingsPanel(m_workspace.document), m_job = new JobPanel(m_workspace)),
                 tr("Settings"), "settingsDock", Qt::LeftDockWidgetArea);
    m_inspectorDock =
        addPanel(m_inspector = new Inspector(m_workspace), tr("Inspector"), "inspectorDock", Qt::RightDockWidgetArea);
    view.addActions({m_settingsDock->toggleViewAction(), m_inspectorDock->toggleViewAction()});
    connect(&m_inspector->selection(), &SelectionPage::extractWanted, m_exports, &ExportCommands::askAndExtract);
}

void MainWindow::buildTeaching(QMenu& lessons) {
    m_lessons = new LessonsDock(m_workspace, *m_files, m_timeline->canvas(), lessons, *this);
    addDock(m_lessons, "lessonsDock", Qt::RightDockWidgetArea);
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    tabifyDockWidget(m_inspectorDock, m_lessons);
    m_editor = new LessonEditor(m_workspace, m_lessons->guide(), *m_files, *this);
    addDock(m_editor, "lessonEditorDock", Qt::LeftDockWidgetArea);
    m_files->setLessonEditor(*m_editor);
    addCommand(
        lessons,
        {"writeLesson", tr("&Write a Lesson"), {}, tr("Edit the lesson that is open, or start one on these events")},
        [this] { m_editor->begin(); });
    connect(m_editor, &LessonEditor::previewed, m_lessons, [this] {
        m_lessons->show();
        m_lessons->raise();
    });
    // A selection wants explaining, unless a lesson is doing that.
    connect(&m_workspace.view, &ViewState::changed, this, [this, shown = Selection()]() mutable {
        const Selection& selection = m_workspace.view.request().selection;
        if (std::exchange(shown, selection) != selection && selection != Selection() && !m_lessons->guide().lesson())
            m_inspectorDock->raise();
    });
}

void MainWindow::addDock(QDockWidget* dock, const QString& name, Qt::DockWidgetArea area) {
    dock->setObjectName(name);
    dock->setFeatures(QDockWidget::DockWidgetClosable | QDockWidget::DockWidgetMovable);
    addDockWidget(area, dock);
}

/// Its content says what it is, so it needs no title bar.
QDockWidget* MainWindow::addPanel(QWidget* panel, const QString& title, const QString& name, Qt::DockWidgetArea area) {
    auto* dock = new QDockWidget(title, this);
    dock->setWidget(panel);
    auto* noBar = new QWidget;
    (new QHBoxLayout(noBar))->setContentsMargins({});
    dock->setTitleBarWidget(noBar);
    addDock(dock, name, area);
    return dock;
}

void MainWindow::buildDetails(QMenu& view) {
    m_detailsDock =
        addPanel(m_details = new DetailsPanel(m_workspace), tr("Tables"), "detailsDock", Qt::BottomDockWidgetArea);
    view.addAction(m_detailsDock->toggleViewAction());
    m_details->addPage(makeChartsPanel(m_workspace),
                       addToggle(view, {"charts", tr("&Charts"), {}, tr("Show the charts in place of the tables")},
                                 false, [](bool) {}),
                       true);
    connect(m_details, &DetailsPanel::pageToggled, this, [this](bool isPage) {
        if (isPage) {
            m_tableHeight = m_detailsDock->height();
            m_detailsDock->show();
        }
        // Later, when the page that has gone no longer asks for its room.
        QTimer::singleShot(0, this, [this, isPage] {
            resizeDocks({m_detailsDock}, {isPage ? height() / 3 : m_tableHeight}, Qt::Vertical);
        });
    });
    connect(&m_details->counters(), &Counters::watermarkWanted, this, [this] {
        m_workspace.view.chooseKind(TimelineKind::Watermarks);
        m_inspector->explainWatermark();
    });
    // A capture opens on its keys.
    connect(&m_workspace.document, &ScenarioDocument::replaced, this, [this] {
        const Scenario& scenario = m_workspace.document.scenario();
        const bool isCapture =
            !m_workspace.document.hasJob() && !scenario.isLive() &&
            std::ranges::any_of(scenario.inputs, [](const InputSettings& input) {
                return input.source.type != InputType::Generator && input.source.type != InputType::Inline;
            });
        m_workspace.view.set(&ViewRequest::table,
                             isCapture && !scenario.groupBy.empty() ? TableKind::Keys : TableKind::Fired);
    });
}

/// One of them at a time has a tab beside the tables.
void MainWindow::addStudies(QMenu& menu) {
    m_studies = new QActionGroup(this);
    m_studies->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    const auto add = [&](const ActionSpec& spec, auto* panel, QWidget* ofJob = nullptr) {
        QAction* action = m_studies->addAction(addToggle(menu, spec, false, [](bool) {}));
        m_details->addPage(ofJob != nullptr ? eitherOf(panel, ofJob) : panel, action, false);
        connect(panel, &std::remove_pointer_t<decltype(panel)>::closeWanted, action, &QAction::trigger);
        return action;
    };
    QAction* tune = add({"tune", tr("&Tune"), Qt::Key_T, tr("Try late-data policies on these events")},
                        m_tune = new TunePanel(m_workspace), m_jobTune = new JobTunePanel(m_workspace));
    connect(m_jobTune, &StudyPanel::closeWanted, tune, &QAction::trigger);
    add({"compareEngines", tr("&Engines"), {}, tr("See this stream under the rules of each engine")},
        m_engines = new EnginesPanel(m_workspace));
    QAction* audit = add({"audit", tr("&Audit"), {}, tr("Hold the output of your real job against this run")},
                         m_audit = new AuditPanel(m_workspace));
    connect(&m_job->sources(), &TableSources::auditWanted, audit, [audit] { audit->setChecked(true); });
    connect(&m_inspector->findings(), &FindingsList::tuningWanted, tune, [tune] { tune->setChecked(true); });
}

QString MainWindow::placeInManual() const {
    const Frame& frame = m_workspace.link.frame();
    if (m_lessons->guide().lesson())
        return m_editor->isEditing() ? "teaching.md#writing-a-lesson" : "teaching.md#the-course";
    if (m_workspace.document.hasJob())
        return "job-debugger.md";
    for (const auto& [page, place] : std::initializer_list<std::pair<const QWidget*, const char*>>{
             {m_tune, "debugging.md#tuning"}, {m_engines, "audit.md#engines-side-by-side"}, {m_audit, "audit.md"}}) {
        if (page->isVisible())
            return place;
    }
    if (frame.isComparing)
        return "debugging.md#comparing";
    constexpr std::array kViews{"#delay", "#event-by-arrival", "#windows", "#watermarks", ""};
    return QString("window.md") + (frame.picture ? kViews.at(static_cast<std::size_t>(frame.picture->kind)) : "");
}

void MainWindow::addPresenting(QMenu& menu) {
    QAction* present =
        addToggle(menu, {"present", tr("Pr&esentation"), Qt::Key_F5, tr("The timeline and its sliders, full screen")},
                  false, [this](bool isOn) { m_modes->setPresenting(isOn); });
    present->setIconText(tr("Stop presenting"));
    connect(findChild<QAction*>("clearSelection"), &QAction::triggered, present, [present] {
        if (present->isChecked())
            present->trigger();
    });
}

void MainWindow::followLesson() {
    const LessonGuide& guide = m_lessons->guide();
    m_modes->setTeaching(guide.lesson() ? !guide.shownStep().isInDebugger : m_editor->isEditing());
    findChild<QAction*>("exportLesson")->setEnabled(guide.lesson().has_value());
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
    // The tables and charts keep their old numbers until a long replay has ended.
    m_details->setEnabled(!frame.isUnfinished && !m_workspace.showsOldJob());
    if (frame.picture) {
        m_settings->setDelayScale(frame.picture->longDelay);
        m_sliders->setReach(frame.picture->longDelay);
    }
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
    settings.setValue(kLayoutKey, saveState());
    settings.setValue(kJoinSplitKey, centralWidget()->findChild<QSplitter*>()->saveState());
}

void MainWindow::restoreLayout() {
    const QSettings settings;
    if (!restoreGeometry(settings.value("geometry").toByteArray()))
        resize(QSize(1440, 900).boundedTo(screen()->availableSize() * 0.95));
    m_isLaidOut = restoreState(settings.value(kLayoutKey).toByteArray());
    centralWidget()->findChild<QSplitter*>()->restoreState(settings.value(kJoinSplitKey).toByteArray());
}

void MainWindow::followKindOfDocument() {
    const bool isJob = m_workspace.document.hasJob();
    m_settings->setHidden(isJob);
    m_tune->setHidden(isJob);
    m_job->setVisible(isJob);
    m_jobTune->setVisible(isJob);
    if (m_isLaidOut && isJob && m_detailsDock->height() < m_details->usualHeight(height()))
        resizeDocks({m_detailsDock}, {m_details->usualHeight(height())}, Qt::Vertical);
    static const QRegularExpression kOfScenarios(
        "^(fire|editEvents|compareEngines|charts|addFile|addConnection|saveLesson|exportDropped|export-.*|(next|"
        "previous|pauseAt)(Drop|LateFiring|Stall))$");
    for (QAction* action : findChildren<QAction*>(kOfScenarios)) {
        if (isJob && action->isChecked())
            action->trigger();
        action->setEnabled(!isJob);
    }
}

/// SQL needs wider lines than the forms do.
void MainWindow::fitSettings() {
    const bool hasQuery =
        m_workspace.document.hasJob() || !SettingScope(m_workspace.document.json()).effective("join.query").empty();
    m_details->setEnabled(!m_workspace.showsOldJob());
    if (std::exchange(m_hasQuery, hasQuery) != hasQuery || !m_isLaidOut)
        resizeDocks({m_settingsDock},
                    {m_workspace.document.hasJob() ? width() * 26 / 100
                     : hasQuery                    ? fontMetrics().averageCharWidth() * 68
                                                   : m_settings->sizeHint().width()},
                    Qt::Horizontal);
}

/// Qt makes the tabs of panels that share a place, and gives them no name.
void MainWindow::childEvent(QChildEvent* event) {
    if (auto* tabs = event->polished() ? qobject_cast<QTabBar*>(event->child()) : nullptr)
        tabs->setAccessibleName(tr("Panels"));
    QMainWindow::childEvent(event);
}

void MainWindow::showEvent(QShowEvent* /*event*/) {
    if (m_isLaidOut)
        return;
    fitSettings();
    resizeDocks({m_detailsDock}, {m_details->usualHeight(height())}, Qt::Vertical);
    if (m_modes->isUsual())
        resizeDocks({m_inspectorDock}, {std::max(m_inspector->minimumWidth(), width() * 19 / 100)}, Qt::Horizontal);
    m_isLaidOut = true;
}

void MainWindow::closeEvent(QCloseEvent* event) {
    event->setAccepted(m_files->mayDiscard());
    // The layout of a lesson, a presentation, a study or a query is not the one to come back to.
    if (event->isAccepted() && m_modes->isUsual() && m_details->page() == nullptr && !m_hasQuery)
        saveLayout();
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->mimeData()->urls().value(0).isLocalFile() ||
        (event->mimeData()->hasText() && event->source() == nullptr))
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, because the program that the file came from waits until this returns.
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls())
        paths << url.toLocalFile();
    paths.removeAll({});
    // A script goes first, so that the files which come with it find their tables.
    std::ranges::stable_partition(paths, [](const QString& path) { return isJobFile(path.toStdString()); });
    const auto open = [this, paths, text = event->mimeData()->text()] {
        if (paths.isEmpty())
            m_files->openScript(text);
        else if (m_files->open(paths.front()))
            std::ranges::for_each(paths.mid(1), m_files->offerToJob);
    };
    QMetaObject::invokeMethod(this, open, Qt::QueuedConnection);
    event->acceptProposedAction();
}

} // namespace tidemark
