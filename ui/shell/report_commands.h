#pragma once

#include "analysis/ticket.h"
#include "state/background_job.h"

class QMenu;

namespace tidemark {

class Workspace;

/// Copies or saves the run up to the playhead as a report for a ticket.
class ReportCommands : public QObject {
    Q_OBJECT

public:
    ReportCommands(Workspace& workspace, QWidget& window, QMenu& menu);

    void copy();
    /// As HTML with a picture for each finding if the name says so, otherwise as Markdown.
    void save(const QString& path);

signals:
    void failed(const QString& message);
    void progressed(const QString& message);

private:
    void write(const QString& path, const std::vector<Ticket::Figure>& figures);
    /// `use` is called on this thread.
    void compose(const std::function<void(Ticket)>& use);

    Workspace& m_workspace;

    BackgroundJob m_job;
};

} // namespace tidemark
