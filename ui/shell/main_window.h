#pragma once

#include "shell/file_commands.h"
#include "state/workspace.h"

#include <QMainWindow>

class QSplitter;

class QActionGroup;

namespace tidemark {

class AuditPanel;
class Banner;
class DetailsPanel;
class EnginesPanel;
class ExportCommands;
class Inspector;
class JobPanel;
class JobTunePanel;
class JoinPanel;
class LessonEditor;
class LessonsDock;
class QuickSettings;
class ScreenModes;
class SearchBar;
class SettingsPanel;

class TimelinePanel;
class ToolBar;
class TunePanel;

/// Puts the parts together. They do their work through the workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    Workspace& workspace() { return m_workspace; }
    FileCommands& files() { return *m_files; }
    AuditPanel& audit() { return *m_audit; }
    JobPanel& job() { return *m_job; }
    LessonsDock& lessons() { return *m_lessons; }
    LessonEditor& lessonEditor() { return *m_editor; }
    /// Shows the start page, and the first time also the tour.
    void welcome();

protected:
    void childEvent(QChildEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildCentre();
    void buildMenus();
    void fillFileMenu(QMenu& menu);
    void buildDocks(QMenu& view);
    void buildTeaching(QMenu& lessons);
    void buildDetails(QMenu& view);
    QString placeInManual() const;
    void addStudies(QMenu& menu);
    void addDock(QDockWidget* dock, const QString& name, Qt::DockWidgetArea area);
    QDockWidget* addPanel(QWidget* panel, const QString& title, const QString& name, Qt::DockWidgetArea area);
    void addPresenting(QMenu& menu);
    void followLesson();
    void showTitle();
    void followFrame();
    void saveLayout();
    void restoreLayout();
    void fitSettings();
    /// A job has its script in the place of the forms, and does without some commands.
    void followKindOfDocument();

    Workspace m_workspace;
    FileCommands* m_files = nullptr;
    ExportCommands* m_exports = nullptr;
    Inspector* m_inspector = nullptr;
    Banner* m_banner = nullptr;
    SettingsPanel* m_settings = nullptr;
    JobPanel* m_job = nullptr;
    JobTunePanel* m_jobTune = nullptr;
    TimelinePanel* m_timeline = nullptr;
    DetailsPanel* m_details = nullptr;
    TunePanel* m_tune = nullptr;
    EnginesPanel* m_engines = nullptr;
    AuditPanel* m_audit = nullptr;
    QActionGroup* m_studies = nullptr;
    JoinPanel* m_join = nullptr;

    SearchBar* m_search = nullptr;
    ToolBar* m_transport = nullptr;
    QDockWidget* m_settingsDock = nullptr;
    QDockWidget* m_inspectorDock = nullptr;
    QDockWidget* m_detailsDock = nullptr;
    LessonsDock* m_lessons = nullptr;
    LessonEditor* m_editor = nullptr;
    QuickSettings* m_sliders = nullptr;
    ScreenModes* m_modes = nullptr;
    /// The panels have been given their sizes, by a saved layout or to suit the window.
    bool m_isLaidOut = false;
    bool m_hasQuery = false;
    /// The height of the tables, while a taller page has their place.
    int m_tableHeight = 0;
    QString m_title;
    std::vector<std::string> m_errors;
    std::vector<std::vector<std::string>> m_knownFields;
};

} // namespace tidemark
