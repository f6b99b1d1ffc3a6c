#include "shell/report_commands.h"

#include "formats/atomic_file.h"
#include "forms/form_text.h"
#include "runtime/session.h"
#include "shell/actions.h"
#include "shell/prompts.h"
#include "state/workspace.h"
#include "timeline/timeline_image.h"
#include "view/finding_view.h"

#include <QApplication>
#include <QClipboard>

namespace tidemark {

ReportCommands::ReportCommands(Workspace& workspace, QWidget& window, QMenu& menu)
    : QObject(&window), m_workspace(workspace) {
    connect(&m_job, &BackgroundJob::failed, this, &ReportCommands::failed);
    addCommand(menu,
               {"copyReport", tr("Copy a Re&port"), Qt::CTRL | Qt::SHIFT | Qt::Key_C,
                tr("Copy the input, policy, findings and worst keys as Markdown")},
               [this] { copy(); });
    addCommand(menu,
               {"saveReport",
                tr("Save a Repor&t…"),
                {},
                tr("Save the cause, the cost, the fix and pictures as one file to send")},
               [this, &window] {
                   const QString path = chooseFileToWrite(window, tr("Save a report"), "report",
                                                          {tr("HTML (*.html)"), tr("Markdown (*.md)")});
                   if (!path.isEmpty())
                       save(path);
               })
        ->setIconText(tr("Report"));
}

void ReportCommands::copy() {
    compose([this](const Ticket& ticket) {
        QApplication::clipboard()->setText(formText(asMarkdown(ticket)));
        emit progressed(tr("Copied a report on all records up to the playhead, as Markdown"));
    });
}

void ReportCommands::save(const QString& path) {
    constexpr std::size_t kMostFigures = 4;
    const Frame& frame = m_workspace.link.frame();
    if (!frame.picture) {
        emit failed(tr("There is nothing to report on yet."));
        return;
    }
    const ViewRequest whole{.showsAll = true, .timeBase = m_workspace.view.request().timeBase, .lanes = {0, 4}};
    std::vector<ViewRequest> views{whole};
    std::vector<std::string> captions{"The whole capture"};
    for (const Finding& finding : std::span(frame.findings).first(std::min(frame.findings.size(), kMostFigures))) {
        const ViewRequest view = viewOfFinding(finding, *frame.picture, whole);
        if (view.kind) {
            views.push_back(view);
            captions.push_back(finding.title);
        }
    }
    m_workspace.link.withPictures(
        views, [this, path, captions, findings = frame.findings](const std::vector<Picture>& pictures) {
            std::vector<Ticket::Figure> figures;
            figures.reserve(pictures.size());
            for (const Picture& picture : pictures)
                figures.push_back({captions[figures.size()], renderFigure(picture, findings).toBase64().toStdString()});
            write(path, figures);
        });
}

void ReportCommands::write(const QString& path, const std::vector<Ticket::Figure>& figures) {
    const bool isHtml = path.endsWith(".html", Qt::CaseInsensitive) || path.endsWith(".htm", Qt::CaseInsensitive);
    compose([this, path, isHtml, figures](Ticket ticket) {
        ticket.figures = figures;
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
