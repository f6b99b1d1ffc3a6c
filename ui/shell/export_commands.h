#pragma once

#include "formats/output/result_writer.h"
#include "state/background_job.h"
#include "state/workspace.h"
#include "teaching/lesson.h"

class QMenu;
class QWidget;

namespace tidemark {

/// Writes what a run produced to files.
class ExportCommands : public QObject {
    Q_OBJECT

public:
    ExportCommands(Workspace& workspace, QWidget& window, QMenu& menu);

    /// As CSV if the name says so, otherwise as JSON lines.
    void exportRecords(RecordChoice choice, const QString& path);

    /// Saves the selection as a small scenario with the same outcome.
    void extractSelection(const QString& path);
    void askAndExtract();
    /// Asks for a name. Without a lesson, it writes the whole course.
    void askAndExportPage(const std::optional<Lesson>& lesson);
    void askAndExportMovingPicture();
    /// Says that a file was written, or why not.
    void report(const Expected<void>& outcome, const QString& path);

signals:
    void failed(const QString& message);
    void written(const QString& path);

private:
    void askAndExport(RecordChoice choice, const QString& title, const QString& name);
    /// With a dialog for its progress, if it takes long.
    void write(const QString& path, std::function<Expected<void>(const Progress&)> work);

    Workspace& m_workspace;
    QWidget& m_window;
    BackgroundJob m_job;
};

} // namespace tidemark
