#include "state/background_job.h"

namespace tidemark {

void BackgroundJob::start(Work work) {
    m_thread.request_stop();
    const auto tell = [this, generation = ++m_generation](const Outcome& word) {
        const auto ifCurrent = [this, generation, word] {
            if (generation == m_generation)
                word();
        };
        QMetaObject::invokeMethod(this, ifCurrent, Qt::QueuedConnection);
    };
    // The new thread waits for the old one, so that the GUI need not.
    m_thread = std::jthread(
        [this, tell, work = std::move(work), before = std::move(m_thread)](const std::stop_token& stop) mutable {
            before = {};
            std::atomic<int> told = -1;
            const Outcome outcome = work([&](double share) {
                if (const int percent = static_cast<int>(share * 100); told.exchange(percent) != percent)
                    tell([this, percent] { emit progressed(percent); });
                return !stop.stop_requested();
            });
            tell([this, outcome] {
                setRunning(false);
                if (outcome)
                    outcome();
            });
        });
    setRunning(true);
}

void BackgroundJob::cancel() {
    ++m_generation;
    m_thread.request_stop();
    setRunning(false);
}

void BackgroundJob::setRunning(bool isRunning) {
    if (std::exchange(m_isRunning, isRunning) != isRunning)
        emit runningChanged(isRunning);
}

} // namespace tidemark
