#include "shell/export_commands.h"

#include "runtime/run_export.h"
#include "shell/actions.h"
#include "shell/prompts.h"

#include <QMenu>
#include <QProgressDialog>

namespace tidemark {

ExportCommands::ExportCommands(Workspace& workspace, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace), m_window(window) {
    addCommand(menu, {"exportResults", tr("&Results…"), Qt::CTRL | Qt::Key_E},
               [this] { askAndExport(RecordChoice::Results, tr("Export the results"), "results"); });
    addCommand(menu, {"exportDropped", tr("&Dropped and Rejected Records…")},
               [this] { askAndExport(RecordChoice::Lost, tr("Export the dropped and rejected records"), "dropped"); });
}

void ExportCommands::askAndExport(RecordChoice choice, const QString& title, const QString& name) {
    const QString path = chooseFileToWrite(m_window, title, name, {tr("CSV (*.csv)"), tr("JSON lines (*.jsonl)")});
    if (!path.isEmpty())
        exportRecords(choice, path);
}

void ExportCommands::exportRecords(RecordChoice choice, const QString& path) {
    const bool isCsv = path.endsWith(".csv", Qt::CaseInsensitive);
    const OutputOptions options{.format = isCsv ? OutputFormat::Csv : OutputFormat::JsonLines, .only = choice};
    m_workspace.link.withSnapshot([this, options, path](const Snapshot& run) {
        m_job.start([this, run, options, path](const Progress& progress) -> BackgroundJob::Outcome {
            return [this, path, outcome = exportRun(run, options, path.toStdString(), progress)] {
                report(outcome, path);
            };
        });
        auto* dialog = new QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, 101, &m_window);
        dialog->setMinimumDuration(400);
        connect(&m_job, &BackgroundJob::progressed, dialog, &QProgressDialog::setValue);
        connect(&m_job, &BackgroundJob::runningChanged, dialog, &QObject::deleteLater);
        connect(dialog, &QProgressDialog::canceled, &m_job, &BackgroundJob::cancel);
    });
}

void ExportCommands::report(const Expected<void>& outcome, const QString& path) {
    if (outcome)
        emit written(path);
    else
        emit failed(QString::fromStdString(outcome.error().message));
}

} // namespace tidemark
