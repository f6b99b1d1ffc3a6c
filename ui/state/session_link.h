#pragma once

#include "history/snapshot.h"
#include "runtime/worker.h"

#include <QObject>
#include <QTimer>

#include <memory>

namespace tidemark {

/// The GUI thread's end of the worker: commands go out, and frames come in.
class SessionLink : public QObject {
    Q_OBJECT

public:
    explicit SessionLink(QObject* parent = nullptr);

    void post(Worker::Command command, Worker::Topic topic = Worker::Topic::None);

    /// Calls `use` on this thread with the whole run so far.
    void withSnapshot(std::function<void(const Snapshot&)> use);

    /// The same, with all that it decided.
    void withWholeRun(std::function<void(const RunCopy&)> use);
    /// The same with the run at the playhead.
    void withRunAtPlayhead(std::function<void(const RunCopy&)> use);
    /// The same, and the pinned run while comparing.
    void withBothRuns(const std::function<void(const RunCopy&, const std::optional<RunCopy>&)>& use);

    /// Calls `use` with a picture of the moment on screen for each request.
    void withPictures(std::vector<ViewRequest> requests, std::function<void(const std::vector<Picture>&)> use);

    const Frame& frame() const { return *m_frame; }
    /// Null until there is one.
    const Picture* picture() const { return m_frame->picture.get(); }
    /// The frame reflects every command.
    bool isUpToDate() const { return m_frame->commandCount == m_posted; }
    /// The frame is up to date, and no more input or replay is under way.
    bool isSettled() const { return m_frame->isSettled && isUpToDate(); }
    /// The frame is up to date, and its picture is of inputs that have been read to their end.
    bool showsWholeInput() const;

signals:
    void frameChanged();
    /// As `frameChanged`, but only a few times a second while nothing but time passes: for text and charts.
    void detailsChanged();

private:
    void takeFrame();

    std::shared_ptr<const Frame> m_frame = std::make_shared<const Frame>();
    std::int64_t m_posted = 0;
    QTimer m_detailsTimer;
    Worker m_worker;
};

} // namespace tidemark
