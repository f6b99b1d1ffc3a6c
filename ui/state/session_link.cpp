#include "state/session_link.h"

#include "runtime/session.h"

namespace tidemark {

SessionLink::SessionLink(QObject* parent)
    : QObject(parent),
      m_worker([this] { QMetaObject::invokeMethod(this, &SessionLink::takeFrame, Qt::QueuedConnection); }) {
    m_detailsTimer.setSingleShot(true);
    m_detailsTimer.setInterval(250);
    connect(&m_detailsTimer, &QTimer::timeout, this, &SessionLink::detailsChanged);
}

void SessionLink::post(Worker::Command command, Worker::Topic topic) {
    m_posted = m_worker.post(std::move(command), topic);
}

void SessionLink::withSnapshot(std::function<void(const Snapshot&)> use) {
    post([this, use = std::move(use)](Session& session) {
        QMetaObject::invokeMethod(
            this, [use, snapshot = session.input().snapshot()] { use(snapshot); }, Qt::QueuedConnection);
    });
}

void SessionLink::withWholeRun(std::function<void(const RunCopy&)> use) {
    post([this, use = std::move(use)](Session& session) {
        QMetaObject::invokeMethod(
            this, [use, run = session.input().wholeRun()] { use(run); }, Qt::QueuedConnection);
    });
}

void SessionLink::withRunAtPlayhead(std::function<void(const RunCopy&)> use) {
    post([this, use = std::move(use)](Session& session) {
        QMetaObject::invokeMethod(
            this, [use, run = session.copyAtPlayhead()] { use(run); }, Qt::QueuedConnection);
    });
}

bool SessionLink::showsWholeInput() const {
    return isUpToDate() && !m_frame->isStale && !m_frame->progress &&
           std::ranges::all_of(m_frame->inputs, &InputProgress::hasEnded);
}

void SessionLink::withBothRuns(const std::function<void(const RunCopy&, const std::optional<RunCopy>&)>& use) {
    post([this, use](Session& session) {
        QMetaObject::invokeMethod(
            this, [use, run = session.copyAtPlayhead(), pinned = session.pinnedAtPlayhead()] { use(run, pinned); },
            Qt::QueuedConnection);
    });
}

void SessionLink::withPictures(std::vector<ViewRequest> requests,
                               std::function<void(const std::vector<Picture>&)> use) {
    post([this, requests = std::move(requests), use = std::move(use)](Session& session) {
        const auto pictures = std::make_shared<std::vector<Picture>>();
        for (const ViewRequest& request : requests)
            pictures->push_back(session.draw(request));
        QMetaObject::invokeMethod(
            this, [use, pictures] { use(*pictures); }, Qt::QueuedConnection);
    });
}

void SessionLink::takeFrame() {
    const std::shared_ptr<const Frame> previous = std::exchange(m_frame, m_worker.takeFrame());
    emit frameChanged();
    const bool isAtRest = m_frame->isSettled && !m_frame->isPlaying;
    if (isAtRest || m_frame->commandCount != previous->commandCount) {
        m_detailsTimer.stop();
        emit detailsChanged();
    } else if (!m_detailsTimer.isActive()) {
        m_detailsTimer.start();
    }
}

} // namespace tidemark
