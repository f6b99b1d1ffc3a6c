#include "runtime/latest_job.h"

#include <QThread>

#ifdef __linux__
#include <unistd.h>
#endif

namespace tidemark {

void lowerThreadPriority() {
    QThread::currentThread()->setPriority(QThread::LowPriority);
#ifdef __linux__
    // Qt's priorities do nothing here, but each thread has a niceness of its own.
    constexpr int kNiceness = 10;
    [[maybe_unused]] const int niceness = nice(kNiceness);
#endif
}

void LatestJob::start(std::function<void(const std::stop_token&)> work) {
    cancel();
    m_thread = std::jthread([work = std::move(work), urgency = m_urgency,
                             before = std::move(m_thread)](const std::stop_token& stop) mutable {
        before = {};
        if (urgency == Urgency::Low)
            lowerThreadPriority();
        if (!stop.stop_requested())
            work(stop);
        work = nullptr; // it may hold a large part of a journal
    });
}

} // namespace tidemark
