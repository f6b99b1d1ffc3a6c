#include "state/background_job.h"

namespace tidemark {

void BackgroundJob::start(Work work) {
    const auto tell = [this, generation = ++m_generation](const Outcome& word) {
        const auto ifCurrent = [this, generation, word] {
            if (generation == m_generation)
                word();
        };
        QMetaObject::invokeMethod(this, ifCurrent, Qt::QueuedConnection);
    };
    m_job.start([this, tell, work = std::move(work)](const std::stop_token& stop) {
        int told = -1;
        Outcome outcome;
        try {
            outcome = work([&](double share) {
                if (const int percent = static_cast<int>(share * 100); std::exchange(told, percent) != percent)
                    tell([this, percent] { emit progressed(percent); });
                return !stop.stop_requested();
            });
        } catch (const std::exception& fault) {
            outcome = [this, text = describeFault("the work", fault)] { emit failed(QString::fromStdString(text)); };
        }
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
    m_job.cancel();
    setRunning(false);
}

void BackgroundJob::setRunning(bool isRunning) {
    if (std::exchange(m_isRunning, isRunning) != isRunning)
        emit runningChanged(isRunning);
}

} // namespace tidemark
