#pragma once

#include "history/snapshot.h"
#include "runtime/latest_job.h"

#include <future>

namespace tidemark {

/// A result that is worked out on another thread, and collected by the one that asked for it.
template <typename Result>
class Background {
public:
    /// `onDone` is called on the other thread.
    explicit Background(std::function<void()> onDone, Urgency urgency = Urgency::Low)
        : m_onDone(std::move(onDone)), m_job(urgency) {}

    /// Takes the place of any work under way.
    void start(std::function<Result(const Progress&)> work) {
        const auto promise = std::make_shared<std::promise<Result>>();
        m_result = promise->get_future();
        m_job.start([promise, work = std::move(work), onDone = m_onDone](const std::stop_token& stop) {
            try {
                promise->set_value(work([&](double) { return !stop.stop_requested(); }));
            } catch (const std::exception&) {
                promise->set_exception(std::current_exception());
            }
            onDone();
        });
    }

    void cancel() {
        m_job.cancel();
        m_result = {};
    }

    bool isBusy() const { return m_result.valid(); }

    /// Gives a finished result once, or throws what the work threw.
    std::optional<Result> collect() {
        if (!isBusy() || m_result.wait_for(kZeroDuration) != std::future_status::ready)
            return std::nullopt;
        return m_result.get();
    }

private:
    std::function<void()> m_onDone;
    std::future<Result> m_result;
    LatestJob m_job;
};

} // namespace tidemark
