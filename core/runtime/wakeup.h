#pragma once

#include "model/time.h"

#include <condition_variable>
#include <mutex>

namespace tidemark {

/// Lets one thread sleep until another has something for it. A ring before the wait is not lost.
class Wakeup {
public:
    void ring() {
        const std::lock_guard lock(m_mutex);
        m_hasRung = true;
        m_rung.notify_one();
    }

    void wait(Duration atMost) {
        std::unique_lock lock(m_mutex);
        m_rung.wait_for(lock, atMost, [&] { return m_hasRung; });
        m_hasRung = false;
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_rung;
    bool m_hasRung = false;
};

} // namespace tidemark
