#pragma once

#include <functional>
#include <thread>

namespace tidemark {

/// Runs work on a thread of low priority, one piece at a time. Starting another asks the one under way to stop, and
/// only destruction waits for that.
class LatestJob {
public:
    void start(std::function<void(const std::stop_token&)> work);
    void cancel() { m_thread.request_stop(); }

private:
    std::jthread m_thread;
};

} // namespace tidemark
