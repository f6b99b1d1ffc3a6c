#include "runtime/feed_thread.h"

#include "model/invariant.h"

namespace tidemark {
namespace {

constexpr std::size_t kInboxCapacity = 8;
/// How often the clock is run while the inputs are silent.
constexpr Duration kClockTick = 50 * kMillisecond;

} // namespace

FeedThread::FeedThread(const Scenario& scenario, std::function<void()> onUpdate, WallClock clock)
    : m_onUpdate(std::move(onUpdate)), m_feed(Feed::open(
                                           scenario, [this] { m_news.ring(); }, std::move(clock))),
      m_thread([this] { run(); }) {}

void FeedThread::halt() {
    {
        const std::lock_guard lock(m_mutex);
        m_isHalting = true;
    }
    m_changed.notify_one();
    m_news.ring();
    if (m_thread.joinable())
        m_thread.join();
}

void FeedThread::decodeAgain(const Scenario& scenario, const Journal& past) {
    if (m_feed)
        m_feed->decodeAgain(scenario, past);
    m_isHalting = false;
    m_keysToFree.reset();
    m_thread = std::thread([this] { run(); });
}

bool FeedThread::take(FeedUpdate& update) {
    const std::lock_guard lock(m_mutex);
    if (m_inbox.empty())
        return false;
    m_spares.push_back(std::move(update));
    update = std::move(m_inbox.front());
    m_inbox.pop_front();
    m_changed.notify_one();
    return true;
}

void FeedThread::endInputs() {
    const std::lock_guard lock(m_mutex);
    if (!std::exchange(m_isEnding, true))
        m_news.ring();
}

void FeedThread::freeKeys(std::vector<bool> isIdle, std::int64_t updateCount) {
    const std::lock_guard lock(m_mutex);
    m_keysToFree.emplace(std::move(isIdle), updateCount);
}

void FeedThread::run() {
    FeedUpdate update;
    if (!m_feed) {
        update = {.errors = {m_feed.error()}, .isLast = true};
        deliver(update);
        return;
    }
    for (bool isLast = false; !isLast;) {
        std::unique_lock lock(m_mutex);
        if (m_isEnding)
            m_feed->endInputs();
        const auto keysToFree = std::exchange(m_keysToFree, std::nullopt);
        lock.unlock();
        if (keysToFree)
            m_feed->freeKeys(keysToFree->first, keysToFree->second);
        const bool isBusy = read(update);
        isLast = update.isLast;
        if (!deliver(update))
            return;
        if (!isBusy && !isLast)
            m_news.wait(kClockTick);
    }
}

bool FeedThread::read(FeedUpdate& update) {
    const auto now = std::chrono::steady_clock::now();
    try {
        return m_feed->read(update, now - std::exchange(m_lastRead, now) >= Feed::kShortestStall);
    } catch (const std::exception& fault) {
        update = {.errors = {{describeFault("reading", fault)}}, .isLast = true};
        return false;
    }
}

bool FeedThread::deliver(FeedUpdate& update) {
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return m_isHalting || m_inbox.size() < kInboxCapacity; });
    m_inbox.push_back(std::exchange(update, {}));
    if (!m_spares.empty()) {
        update = std::move(m_spares.back());
        m_spares.pop_back();
    }
    const bool goesOn = !m_isHalting;
    lock.unlock();
    m_onUpdate();
    return goesOn;
}

} // namespace tidemark
