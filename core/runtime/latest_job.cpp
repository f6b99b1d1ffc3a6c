#include "runtime/latest_job.h"

#include <sys/resource.h>
#include <unistd.h>

namespace tidemark {

void lowerThreadPriority() {
    constexpr int kNiceness = 10;
    setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), kNiceness);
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
