#include "sources/live/channel.h"

#include "sources/batch_size.h"

#include <poll.h>

namespace tidemark {
namespace {

constexpr std::size_t kMostQueuedBytes = std::size_t{4} << 20;
constexpr std::size_t kMostQueuedBatches = 64;
constexpr std::size_t kMostWarnings = 50;
constexpr Duration kTimeToDrain = 400 * kMillisecond;
/// A connection that is stuck in a library call, such as a name lookup, is not waited for beyond this.
constexpr Duration kTimeToFinish = 650 * kMillisecond;

} // namespace

Channel::Channel(InputSettings input, InputId id, std::function<void()> onNews)
    : m_input(std::move(input)), m_id(id), m_onNews(std::move(onNews)) {}

void Channel::announce() const {
    if (m_onNews)
        m_onNews();
}

bool Channel::hasRoom() const {
    // The last few batches may overfill it: waiting then could cost them their time.
    const std::size_t slack = m_stopRequested ? 8 : 1;
    return !m_onNews || (m_queuedBytes < slack * kMostQueuedBytes && m_queue.size() < slack * kMostQueuedBatches);
}

bool Channel::isBackedUp() const {
    const std::lock_guard lock(m_mutex);
    return !hasRoom();
}

void Channel::deliver(RawBatch& batch) {
    if (batch.empty())
        return;
    std::unique_lock lock(m_mutex);
    m_changed.wait(lock, [&] { return hasRoom(); });
    if (m_onNews) {
        m_queuedBytes += batch.byteCount();
        if (!m_queue.empty() && !isFull(m_queue.back()) && batch.marks().empty())
            m_queue.back().append(batch, 0, batch.size());
        else
            m_queue.push_back(std::exchange(batch, {}));
    }
    batch.clear();
    announce();
}

void Channel::setState(InputState state, std::string detail) {
    const std::lock_guard lock(m_mutex);
    const bool isDown = state == InputState::Connecting && !detail.empty();
    // The mark takes its place among the records, so the engine hears of it at the right moment.
    if (std::exchange(m_isDown, isDown) != isDown && m_onNews)
        m_queue.emplace_back().addMark(
            {{.kind = isDown ? MarkKind::InputDown : MarkKind::InputUp, .input = m_id, .note = isDown ? detail : ""}});
    m_status.state = state;
    m_status.detail = std::move(detail);
    m_status.hasBeenLive = m_status.hasBeenLive || state != InputState::Connecting;
    announce();
}

void Channel::setProgress(double share) {
    const std::lock_guard lock(m_mutex);
    m_progress = share;
}

std::optional<double> Channel::progress() const {
    const std::lock_guard lock(m_mutex);
    return m_progress;
}

void Channel::fail(const Error& error) {
    requestStop();
    const std::lock_guard lock(m_mutex);
    m_failure = m_failure.value_or(error);
}

void Channel::setLost(std::int64_t datagrams) {
    const std::lock_guard lock(m_mutex);
    m_status.lost = datagrams;
}

void Channel::warn(const std::string& text) {
    const std::lock_guard lock(m_mutex);
    if (m_warned.size() < kMostWarnings && m_warned.insert(text).second)
        m_warnings.push_back(fmt::format("input \"{}\": {}", m_input.name, text));
}

void Channel::warnAll(const std::vector<std::string>& texts) {
    for (const std::string& text : texts)
        warn(text);
}

bool Channel::isStopping() const {
    const std::lock_guard lock(m_mutex);
    return m_stopRequested.has_value();
}

bool Channel::isOutOfTime() const {
    const std::lock_guard lock(m_mutex);
    return !m_onNews || (m_stopRequested && Clock::now() > *m_stopRequested + kTimeToDrain);
}

bool Channel::pause(Duration span) const {
    pollfd stop{stopDescriptor(), POLLIN};
    poll(&stop, 1, static_cast<int>(span / kMillisecond));
    return !isStopping();
}

void Channel::finish(const Expected<void>& outcome) {
    const std::lock_guard lock(m_mutex);
    m_outcome = m_failure ? tl::unexpected(*m_failure) : outcome;
    m_changed.notify_all();
    announce();
}

Expected<ReadState> Channel::take(RawBatch& batch) {
    const std::lock_guard lock(m_mutex);
    if (!m_queue.empty()) {
        batch = std::move(m_queue.front());
        m_queue.pop_front();
        m_queuedBytes -= batch.byteCount();
        m_changed.notify_all();
        return ReadState::More;
    }
    if (m_outcome && !*m_outcome)
        return failure("input \"{}\": {}", m_input.name, m_outcome->error().message);
    const bool isGivenUp = m_stopRequested && Clock::now() > *m_stopRequested + kTimeToFinish;
    return m_outcome || isGivenUp ? ReadState::Ended : ReadState::Waiting;
}

SourceStatus Channel::status() const {
    const std::lock_guard lock(m_mutex);
    return m_status;
}

std::vector<std::string> Channel::takeWarnings() {
    const std::lock_guard lock(m_mutex);
    return std::exchange(m_warnings, {});
}

void Channel::requestStop() {
    const std::lock_guard lock(m_mutex);
    m_stopRequested = m_stopRequested.value_or(Clock::now());
    m_stopSignal.writer = Descriptor();
    m_changed.notify_all();
}

bool Channel::abandon() {
    requestStop();
    std::unique_lock lock(m_mutex);
    m_onNews = nullptr;
    m_changed.notify_all();
    return m_changed.wait_until(lock, *m_stopRequested + kTimeToFinish, [&] { return m_outcome.has_value(); });
}

} // namespace tidemark
