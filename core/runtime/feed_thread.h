#pragma once

#include "runtime/feed.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace tidemark {

/// Runs a `Feed` on a thread of its own, into a bounded inbox. When the inbox is full, reading waits.
class FeedThread {
public:
    /// `onUpdate` is called on the feed's thread whenever there is something to take.
    FeedThread(Scenario scenario, std::function<void()> onUpdate);
    ~FeedThread();
    FeedThread(const FeedThread&) = delete;
    FeedThread& operator=(const FeedThread&) = delete;

    /// Swaps the oldest update into `update`, whose buffers are used again. False if there is none.
    bool take(FeedUpdate& update);
    void endInputs();

private:
    void run(const Scenario& scenario);
    /// False once the thread should stop.
    bool deliver(FeedUpdate& update);

    std::function<void()> m_onUpdate;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<FeedUpdate> m_inbox;
    std::vector<FeedUpdate> m_spares;
    bool m_isEnding = false;
    bool m_isStopping = false;
    std::thread m_thread;
};

} // namespace tidemark
