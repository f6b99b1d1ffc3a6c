#pragma once

#include <functional>
#include <thread>

namespace tidemark {

/// The calling thread gets the processor only when the threads that feed the screen leave it.
void lowerThreadPriority();

enum class Urgency { Low, ForTheScreen };

/// Runs work on another thread, one piece at a time. Starting another asks the one under way to stop, and only
/// destruction waits for that.
class LatestJob {
public:
    explicit LatestJob(Urgency urgency = Urgency::Low) : m_urgency(urgency) {}
    void start(std::function<void(const std::stop_token&)> work);
    void cancel() { m_thread.request_stop(); }

private:
    Urgency m_urgency;
    std::jthread m_thread;
};

} // namespace tidemark
