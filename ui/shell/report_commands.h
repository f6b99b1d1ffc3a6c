#pragma once

#include "analysis/ticket.h"
#include "state/background_job.h"

class QMenu;

namespace tidemark {

class TimelineCanvas;
class Workspace;

/// Copies or saves the run up to the playhead as a report for a ticket.
class ReportCommands : public QObject {
    Q_OBJECT

public:
    ReportCommands(Workspace& workspace, const TimelineCanvas& canvas, QWidget& window, QMenu& menu);

    void copy();
    /// As HTML with the timeline's picture if the name says so, otherwise as Markdown.
    void save(const QString& path);

signals:
    void failed(const QString& message);
    void progressed(const QString& message);

private:
    /// `use` is called on this thread.
    void compose(const std::function<void(Ticket)>& use);

    Workspace& m_workspace;
    const TimelineCanvas& m_canvas;
    BackgroundJob m_job;
};

} // namespace tidemark
