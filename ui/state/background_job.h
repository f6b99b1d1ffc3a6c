#pragma once

#include "history/snapshot.h"
#include "runtime/latest_job.h"

#include <QObject>

namespace tidemark {

/// Runs long work off the GUI thread, one piece at a time. Starting another cancels the one under way.
class BackgroundJob : public QObject {
    Q_OBJECT

public:
    /// Runs on the GUI thread, unless the work was cancelled.
    using Outcome = std::function<void()>;
    /// It must return soon after its progress says no.
    using Work = std::function<Outcome(const Progress&)>;

    using QObject::QObject;

    void start(Work work);
    void cancel();
    bool isRunning() const { return m_isRunning; }

signals:
    void progressed(int percent);
    void runningChanged(bool isRunning);
    /// The work threw an exception.
    void failed(const QString& message);

private:
    void setRunning(bool isRunning);

    bool m_isRunning = false;
    /// Counts the pieces of work, so that a message from one that was cancelled can be ignored.
    int m_generation = 0;
    LatestJob m_job;
};

} // namespace tidemark
