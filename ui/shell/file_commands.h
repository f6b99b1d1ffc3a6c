#pragma once

#include "state/workspace.h"

#include <QObject>

class QMenu;
class QWidget;

namespace tidemark {

/// Opens and saves scenarios and data, and remembers the recent ones.
class FileCommands : public QObject {
    Q_OBJECT

public:
    enum class Fields { Ask, Propose };

    FileCommands(Workspace& workspace, QWidget& window, QMenu& menu);

    /// Opens a scenario or a data file, and plays it. False if it fails or is cancelled.
    bool open(const QString& path, Fields fields = Fields::Ask);
    /// A generated stream, already under way.
    void openExample();
    /// Asks what to do with unsaved edits. False if the user wants to keep working on them.
    bool mayDiscard();

signals:
    void failed(const QString& message);
    void opened(const QString& title);

private:
    void chooseAndOpen();
    Expected<bool> load(const QString& path, Fields fields);
    Expected<bool> loadScenario(const std::filesystem::path& file, Fields fields);
    bool save(bool asksForName);
    void remember(const QString& path);
    void fillRecent();

    Workspace& m_workspace;
    QWidget& m_window;
    QMenu* m_recent = nullptr;
};

} // namespace tidemark
