#pragma once

#include "runtime/feed.h"
#include "runtime/wakeup.h"

#include <deque>
#include <thread>

namespace tidemark {

/// Runs a `Feed` on a thread of its own, into a bounded inbox. When the inbox is full, reading waits.
class FeedThread {
public:
    /// `onUpdate` is called on the feed's thread whenever there is something to take.
    FeedThread(const Scenario& scenario, std::function<void()> onUpdate, WallClock clock);
    ~FeedThread() { halt(); }
    FeedThread(const FeedThread&) = delete;
    FeedThread& operator=(const FeedThread&) = delete;

    /// Swaps the oldest update into `update`, whose buffers are used again. False if there is none.
    bool take(FeedUpdate& update);
    void endInputs();
    /// As `Feed::freeKeys`, before the next read.
    void freeKeys(std::vector<bool> isIdle, std::int64_t updateCount);

    /// Stops the thread. The sources stay open, and all that was read from them can still be taken.
    void halt();
    /// Starts the halted thread again, with `Feed::decodeAgain`.
    void decodeAgain(const Scenario& scenario, const Journal& past);

private:
    void run();
    bool read(FeedUpdate& update);
    /// False once the thread should stop.
    bool deliver(FeedUpdate& update);

    std::function<void()> m_onUpdate;
    Wakeup m_news;
    Expected<Feed> m_feed;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<FeedUpdate> m_inbox;
    std::vector<FeedUpdate> m_spares;
    std::optional<std::pair<std::vector<bool>, std::int64_t>> m_keysToFree;
    bool m_isEnding = false;
    bool m_isHalting = false;
    std::chrono::steady_clock::time_point m_lastRead = std::chrono::steady_clock::now();
    std::thread m_thread;
};

} // namespace tidemark
