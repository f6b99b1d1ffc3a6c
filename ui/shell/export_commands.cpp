#include "shell/export_commands.h"

#include "formats/atomic_file.h"
#include "lessons/web_course.h"
#include "runtime/extract/extract.h"
#include "runtime/run_export.h"
#include "shell/actions.h"
#include "shell/policy_export.h"
#include "shell/prompts.h"
#include "timeline/moving_picture.h"

#include <QMenu>
#include <QProgressDialog>
#include <nlohmann/json.hpp>

namespace tidemark {

ExportCommands::ExportCommands(Workspace& workspace, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace), m_window(window) {
    connect(&m_job, &BackgroundJob::failed, this, &ExportCommands::failed);
    addCommand(menu,
               {"exportMovie",
                tr("Timeline as a &Moving Picture…"),
                {},
                tr("Play a run of up to 200 events into a GIF, for a slide")},
               [this] { askAndExportMovingPicture(); });
    addCommand(menu, {"exportResults", tr("&Results…"), Qt::CTRL | Qt::Key_E},
               [this] { askAndExport(RecordChoice::Results, tr("Export the results"), "results"); });
    addCommand(menu, {"exportDropped", tr("&Dropped and Rejected Records…")},
               [this] { askAndExport(RecordChoice::Lost, tr("Export the dropped and rejected records"), "dropped"); });
    addCommand(menu, {"extract", tr("&Selection as a Small Scenario…"), Qt::CTRL | Qt::SHIFT | Qt::Key_E},
               [this] { askAndExtract(); });
    addPolicyExports(menu, window, workspace.document,
                     [this](const Expected<void>& outcome, const QString& path) { report(outcome, path); });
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
        write(path, [run, options, path](const Progress& progress) {
            return exportRun(run, options, path.toStdString(), progress);
        });
    });
}

void ExportCommands::askAndExtract() {
    const bool hasSelection = !std::holds_alternative<std::monostate>(m_workspace.view.request().selection);
    if (!hasSelection)
        emit failed(tr("Select an event or a window, or drag over a range, to save it as a small scenario."));
    const QString path = hasSelection ? chooseFileToWrite(m_window, tr("Save as a small scenario"), "extract.json",
                                                          {tr("Scenarios (*.json)")})
                                      : QString();
    if (!path.isEmpty())
        extractSelection(path);
}

void ExportCommands::extractSelection(const QString& path) {
    m_workspace.link.withRunAtPlayhead([this, path](const RunCopy& run) {
        write(path, [run, path, json = m_workspace.document.json(),
                     selection = m_workspace.view.request().selection](const Progress& progress) {
            return extractScenario(run, json, selection, progress).and_then([&](const Json& extract) {
                return replaceFile(path.toStdString(), toJsonText(extract, 2) + "\n");
            });
        });
    });
}

void ExportCommands::askAndExportPage(const std::optional<Lesson>& lesson) {
    const QString path =
        chooseFileToWrite(m_window, tr("Save as a web page"), lesson ? "lesson" : "course", {tr("Web page (*.html)")});
    if (path.isEmpty())
        return;
    write(path, [lesson, path](const Progress& progress) {
        return (lesson ? renderWebCourse(lesson->title, {*lesson}, progress) : renderWholeCourse(progress))
            .and_then([&](const std::string& page) { return replaceFile(path.toStdString(), page); });
    });
}

void ExportCommands::askAndExportMovingPicture() {
    m_workspace.link.withSnapshot([this](const Snapshot& run) {
        if (const Expected<void> fits = checkFitsMovingPicture(run); !fits) {
            report(fits, {});
            return;
        }
        const QString path =
            chooseFileToWrite(m_window, tr("Save as a moving picture"), "timeline", {tr("GIF (*.gif)")});
        if (!path.isEmpty())
            write(path, [run, path, view = m_workspace.view.request()](const Progress& progress) {
                return saveMovingPicture(run, view, path, progress);
            });
    });
}

void ExportCommands::write(const QString& path, std::function<Expected<void>(const Progress&)> work) {
    m_job.start([this, path, work = std::move(work)](const Progress& progress) -> BackgroundJob::Outcome {
        return [this, path, outcome = work(progress)] { report(outcome, path); };
    });
    auto* dialog = new QProgressDialog(tr("Writing…"), tr("Cancel"), 0, 101, &m_window);
    dialog->setMinimumDuration(400);
    connect(&m_job, &BackgroundJob::progressed, dialog, &QProgressDialog::setValue);
    connect(&m_job, &BackgroundJob::runningChanged, dialog, &QObject::deleteLater);
    connect(dialog, &QProgressDialog::canceled, &m_job, &BackgroundJob::cancel);
}

void ExportCommands::report(const Expected<void>& outcome, const QString& path) {
    if (outcome)
        emit written(path);
    else
        emit failed(QString::fromStdString(outcome.error().message));
}

} // namespace tidemark
