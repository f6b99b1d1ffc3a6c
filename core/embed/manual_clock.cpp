#include "embed/shared_window.h"

namespace tidemark::embed {
namespace {

/// The ends of the range mean "never" to the engine, so a clock keeps clear of them.
Timestamp withinRange(Timestamp time) {
    constexpr std::int64_t kLimit = 1'000'000'000'000'000'000;
    return std::clamp(time, fromMicros(-kLimit), fromMicros(kLimit));
}

} // namespace

ManualClock::ManualClock(Timestamp start) : m_now(withinRange(start)) {}

Timestamp ManualClock::now() const {
    const std::lock_guard lock(m_mutex);
    return m_now;
}

void ManualClock::advance(Duration span) {
    std::unique_lock lock(m_mutex);
    m_now = std::max(m_now, withinRange(plus(m_now, span)));
    lock.unlock();
    tickWindows();
}

void ManualClock::advanceTo(Timestamp time) {
    std::unique_lock lock(m_mutex);
    m_now = std::max(m_now, withinRange(time));
    lock.unlock();
    tickWindows();
}

void ManualClock::attach(std::weak_ptr<SharedWindow> window) {
    const std::lock_guard lock(m_mutex);
    std::erase_if(m_windows, [](const auto& other) { return other.expired(); });
    m_windows.push_back(std::move(window));
}

void ManualClock::tickWindows() {
    std::unique_lock lock(m_mutex);
    const std::vector<std::weak_ptr<SharedWindow>> windows = m_windows;
    lock.unlock();
    for (const std::weak_ptr<SharedWindow>& attached : windows) {
        if (const std::shared_ptr<SharedWindow> window = attached.lock())
            window->tick();
    }
}

} // namespace tidemark::embed
