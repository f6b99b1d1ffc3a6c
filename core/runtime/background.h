#pragma once

#include "history/snapshot.h"
#include "runtime/latest_job.h"

#include <mutex>

namespace tidemark {

/// A result that is worked out on another thread, and collected by the one that asked for it.
template <typename Result>
class Background {
public:
    /// `onDone` is called on the other thread.
    explicit Background(std::function<void()> onDone) : m_onDone(std::move(onDone)) {}

    /// Takes the place of any work under way.
    void start(std::function<Result(const Progress&)> work) {
        m_slot = std::make_shared<Slot>();
        m_job.start([slot = m_slot, work = std::move(work), onDone = m_onDone](const std::stop_token& stop) {
            Result result = work([&](double) { return !stop.stop_requested(); });
            const std::lock_guard lock(slot->mutex);
            slot->result = std::move(result);
            onDone();
        });
    }

    void cancel() {
        m_job.cancel();
        m_slot.reset();
    }

    bool isBusy() const { return m_slot != nullptr; }

    /// Gives a finished result once.
    std::optional<Result> collect() {
        if (!m_slot)
            return std::nullopt;
        const std::shared_ptr<Slot> slot = m_slot;
        const std::lock_guard lock(slot->mutex);
        if (slot->result)
            m_slot.reset();
        return std::exchange(slot->result, std::nullopt);
    }

private:
    struct Slot {
        std::mutex mutex;
        std::optional<Result> result;
    };

    std::function<void()> m_onDone;
    std::shared_ptr<Slot> m_slot;
    LatestJob m_job;
};

} // namespace tidemark
