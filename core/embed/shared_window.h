#pragma once

#include "embed/checked_config.h"
#include "embed/pipeline.h"

#include <tidemark/tidemark.h>

#include <condition_variable>
#include <deque>
#include <thread>

namespace tidemark::embed {

/// A pipeline behind one lock, with its clock and its two ways out.
///
/// Only `add` ever waits for room. Without new rows, the clock, triggers and the flush can yield no more than a few
/// results per window already held, so memory stays bounded while they go ahead.
class SharedWindow final : public Window, public std::enable_shared_from_this<SharedWindow> {
public:
    /// The pointer closes the window when its last copy goes. Calls in progress keep the object itself alive.
    static std::shared_ptr<Window> open(CheckedConfig config, const Options& options);
    SharedWindow(CheckedConfig config, Options options);

    bool start() override;
    void stop() override;
    Discarded reset() override;
    Receipt add(const Row& row, std::string_view input) override;
    Receipt addJson(std::string_view json, std::string_view input) override;
    void trigger() override;
    void setCallback(Callback callback) override;
    std::optional<Result> read() override;
    std::optional<Result> tryRead(Duration timeout) override;
    Counts counts() const override;
    std::vector<std::string> takeWarnings() override;

    /// Runs the engine's clock up to now.
    void tick();

private:
    using Lock = std::unique_lock<std::mutex>;
    enum class Phase { Ready, Running, Stopped };

    struct Delivery {
        std::shared_ptr<const Callback> callback;
        Result result;
    };

    void close();
    void runTimer();
    Timestamp now() const;
    Receipt addText(const RowText& text, const Row* row, std::string_view input);
    bool isDeliveringHere() const { return m_deliverer == std::this_thread::get_id(); }
    bool mustWaitForRoom() const;
    std::optional<Result> readBy(std::optional<std::chrono::steady_clock::time_point> deadline);
    void collect();
    void deliver(Lock& lock);

    const Scenario m_scenario;
    const Options m_options;

    mutable std::mutex m_mutex;
    std::condition_variable m_roomMade;
    std::condition_variable m_readable;
    std::condition_variable m_deliveryEnded;
    std::condition_variable m_timerNeeded;
    Phase m_phase = Phase::Ready;
    /// Lets a waiting thread see a stop even if the window runs again by the time it wakes.
    std::uint64_t m_stopCount = 0;
    bool m_isClosed = false;
    std::unique_ptr<Pipeline> m_pipeline;
    std::vector<std::string> m_warnings;
    std::deque<Result> m_channel;
    std::shared_ptr<const Callback> m_callback;
    std::deque<Delivery> m_backlog;
    /// The one thread that is working through the backlog, if any.
    std::thread::id m_deliverer;
    std::int64_t m_unheard = 0;
    std::int64_t m_callbackErrors = 0;
    std::thread m_timer;
};

} // namespace tidemark::embed
