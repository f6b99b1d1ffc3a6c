#pragma once

#include "shell/file_commands.h"

#include <QPointer>

class QDialog;

namespace tidemark {

/// Opens another engine's configuration as a scenario. It reports through the signals of `files`.
class ImportCommand : public QObject {
    Q_OBJECT

public:
    ImportCommand(Workspace& workspace, FileCommands& files, QWidget& window, QMenu& menu);

    /// Plays the scenario, and shows the warnings. False if it fails or is cancelled.
    bool importFile(const QString& path);

private:
    Workspace& m_workspace;
    FileCommands& m_files;
    QWidget& m_window;
    QPointer<QDialog> m_warnings;
};

} // namespace tidemark
