#pragma once

#include "shell/file_commands.h"
#include "state/workspace.h"

#include <QMainWindow>

class QSplitter;

namespace tidemark {

class Banner;
class SettingsPanel;
class TimelinePanel;
class TunePanel;

/// Puts the parts together. They do their work through the workspace.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(QWidget* parent = nullptr);
    ~MainWindow() override;

    Workspace& workspace() { return m_workspace; }
    FileCommands& files() { return *m_files; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void buildCentre();
    void buildMenus();
    void addDock(const QString& name, const QString& title, QWidget* content, Qt::DockWidgetArea area, QMenu& menu);
    void showTitle();
    void followFrame();
    void saveLayout();
    void restoreLayout();

    Workspace m_workspace;
    FileCommands* m_files = nullptr;
    Banner* m_banner = nullptr;
    SettingsPanel* m_settings = nullptr;
    TimelinePanel* m_timeline = nullptr;
    /// The charts and tables, whose place the tuning takes.
    QWidget* m_details = nullptr;
    TunePanel* m_tune = nullptr;
    QString m_title;
    std::vector<std::string> m_errors;
    std::vector<std::vector<std::string>> m_knownFields;
};

} // namespace tidemark
