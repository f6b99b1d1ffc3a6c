#include "runtime/feed_thread.h"

namespace tidemark {
namespace {

constexpr std::size_t kInboxCapacity = 8;

} // namespace

FeedThread::FeedThread(Scenario scenario, std::function<void()> onUpdate)
    : m_onUpdate(std::move(onUpdate)), m_thread([this, scenario = std::move(scenario)] { run(scenario); }) {}

FeedThread::~FeedThread() {
    {
        const std::lock_guard lock(m_mutex);
        m_isStopping = true;
    }
    m_changed.notify_one();
    m_thread.join();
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
    m_isEnding = true;
}

void FeedThread::run(const Scenario& scenario) {
    Expected<Feed> feed = Feed::open(scenario);
    FeedUpdate update;
    if (!feed) {
        update = {.errors = {feed.error()}, .isLast = true};
        deliver(update);
        return;
    }
    for (bool isLast = false; !isLast;) {
        if (const std::lock_guard lock(m_mutex); m_isEnding)
            feed->endInputs();
        feed->read(update);
        isLast = update.isLast;
        if (!deliver(update))
            return;
    }
}

bool FeedThread::deliver(FeedUpdate& update) {
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return m_isStopping || m_inbox.size() < kInboxCapacity; });
        if (m_isStopping)
            return false;
        m_inbox.push_back(std::exchange(update, {}));
        if (!m_spares.empty()) {
            update = std::move(m_spares.back());
            m_spares.pop_back();
        }
    }
    m_onUpdate();
    return true;
}

} // namespace tidemark
