#include "shell/report_commands.h"

#include "formats/atomic_file.h"
#include "forms/form_text.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"
#include "state/workspace.h"
#include "timeline/timeline_image.h"

#include <QApplication>
#include <QClipboard>

namespace tidemark {

ReportCommands::ReportCommands(Workspace& workspace, const TimelineCanvas& canvas, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace), m_canvas(canvas) {
    connect(&m_job, &BackgroundJob::failed, this, &ReportCommands::failed);
    addCommand(menu,
               {"copyReport", tr("Copy a Re&port"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                tr("Copy the input, policy, findings and worst keys as Markdown")},
               [this] { copy(); })
        ->setIconText(tr("Copy report"));
    addCommand(menu, {"saveReport", tr("Save a Repor&t…")}, [this, &window] {
        const QString path =
            chooseFileToWrite(window, tr("Save a report"), "report", {tr("HTML (*.html)"), tr("Markdown (*.md)")});
        if (!path.isEmpty())
            save(path);
    });
}

void ReportCommands::copy() {
    compose([this](const Ticket& ticket) {
        QApplication::clipboard()->setText(formText(asMarkdown(ticket)));
        emit progressed(tr("Copied a report on all records up to the playhead, as Markdown"));
    });
}

void ReportCommands::save(const QString& path) {
    const bool isHtml = path.endsWith(".html", Qt::CaseInsensitive) || path.endsWith(".htm", Qt::CaseInsensitive);
    compose([this, path, isHtml, png = renderTimeline(m_canvas, ImageFormat::Png)](Ticket ticket) {
        if (png)
            ticket.figures.push_back(
                {m_workspace.view.request().isNarrowed()
                     ? "The timeline, narrowed by a search. The rest of this report covers all records."
                     : "The timeline",
                 png->toBase64().toStdString()});
        if (const Expected<void> saved = replaceFile(path.toStdString(), isHtml ? asHtml(ticket) : asMarkdown(ticket)))
            emit progressed(tr("Wrote %1").arg(path));
        else
            emit failed(formText(saved.error().message));
    });
}

void ReportCommands::compose(const std::function<void(Ticket)>& use) {
    emit progressed(tr("Writing the report…"));
    m_workspace.link.withBothRuns([this, use](const RunCopy& run, const std::optional<RunCopy>& pinned) {
        m_job.start(
            [use, run, pinned, audit = m_workspace.auditSection()](const Progress& progress) -> BackgroundJob::Outcome {
                std::optional<Ticket> ticket = writeTicket(run, pinned ? &*pinned : nullptr, progress);
                if (ticket && audit)
                    ticket->sections.push_back(*audit);
                return [use, ticket] {
                    if (ticket)
                        use(*ticket);
                };
            });
    });
}

} // namespace tidemark
