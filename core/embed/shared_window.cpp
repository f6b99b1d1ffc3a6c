#include "embed/shared_window.h"

namespace tidemark::embed {
namespace {

/// How many results may wait for a callback that is busy on another thread before `add` waits too.
constexpr std::size_t kMaxBacklog = 1024;

/// How many callbacks, of any window, this thread is inside. Such a thread waits for no other callback, or two
/// windows that feed each other could deadlock.
thread_local int callbackDepth = 0;

/// Returns what the callback threw, if anything.
std::optional<std::string> callGuarded(const Callback& callback, const Result& result) {
    try {
        callback(result);
        return std::nullopt;
    } catch (const std::exception& error) {
        return error.what();
    } catch (...) {
        return "something that is not a std::exception";
    }
}

} // namespace

std::shared_ptr<Window> makeWindow(const Config& config, const Options& options) {
    return SharedWindow::open(checkConfig(config), options);
}

std::shared_ptr<Window> makeWindow(std::string_view scenario, const Options& options) {
    return SharedWindow::open(checkScenarioText(scenario), options);
}

std::shared_ptr<Window> SharedWindow::open(CheckedConfig config, const Options& options) {
    if (options.tick <= kZeroDuration || options.tick > kHour)
        throw ConfigError("tick: must be more than 0 and at most 1h");
    auto window = std::make_shared<SharedWindow>(std::move(config), options);
    if (options.clock)
        options.clock->attach(window);
    return {static_cast<Window*>(window.get()), [window](Window*) mutable { std::exchange(window, {})->close(); }};
}

SharedWindow::SharedWindow(CheckedConfig config, Options options)
    : m_scenario(std::move(config.scenario)), m_options(std::move(options)),
      m_pipeline(std::make_unique<Pipeline>(m_scenario, m_options.keepRows)), m_warnings(std::move(config.warnings)) {}

bool SharedWindow::start() {
    const Lock lock(m_mutex);
    if (m_phase == Phase::Stopped || m_isClosed)
        return false;
    if (!m_options.clock && !m_timer.joinable())
        m_timer = std::thread(&SharedWindow::runTimer, shared_from_this());
    m_phase = Phase::Running;
    m_timerNeeded.notify_one();
    return true;
}

void SharedWindow::stop() {
    const auto self = shared_from_this();
    Lock lock(m_mutex);
    if (m_phase != Phase::Stopped) {
        m_phase = Phase::Stopped;
        ++m_stopCount;
        m_pipeline->end(now());
        collect();
        m_roomMade.notify_all();
        m_readable.notify_all();
        deliver(lock);
    }
    if (callbackDepth == 0)
        m_deliveryEnded.wait(lock, [this] { return m_deliverer == std::thread::id(); });
}

void SharedWindow::close() {
    Lock lock(m_mutex);
    m_isClosed = true;
    m_timerNeeded.notify_one();
    lock.unlock();
    stop();
    if (m_timer.joinable() && callbackDepth > 0)
        m_timer.detach();
    else if (m_timer.joinable())
        m_timer.join();
}

Discarded SharedWindow::reset() {
    const auto self = shared_from_this();
    Lock lock(m_mutex);
    // What is due has fired, however late the timer is.
    if (m_phase == Phase::Running)
        m_pipeline->runClockTo(now());
    collect();
    const Counts counts = m_pipeline->counts();
    m_pipeline = std::make_unique<Pipeline>(m_scenario, m_options.keepRows);
    m_unheard = 0;
    m_callbackErrors = 0;
    if (m_phase == Phase::Stopped)
        m_phase = Phase::Ready;
    deliver(lock);
    return {counts.rows - counts.fates.at(Fate::Refused), counts.openWindows};
}

Receipt SharedWindow::add(const Row& row, std::string_view input) {
    return addText(textOf(row), &row, input);
}

Receipt SharedWindow::addJson(std::string_view json, std::string_view input) {
    return addText(textOf(json), nullptr, input);
}

Receipt SharedWindow::addText(const RowText& text, const Row* row, std::string_view input) {
    const auto self = shared_from_this();
    Lock lock(m_mutex);
    if (m_phase == Phase::Ready)
        return m_pipeline->refuse("the window has not been started");
    const auto isStopped = [this, stopCount = m_stopCount] {
        return m_phase == Phase::Stopped || m_stopCount != stopCount;
    };
    m_roomMade.wait(lock, [&] { return isStopped() || !mustWaitForRoom(); });
    if (isStopped())
        return m_pipeline->refuse("the window has been stopped");
    Receipt receipt = m_pipeline->add(now(), text, row, input);
    collect();
    deliver(lock);
    return receipt;
}

bool SharedWindow::mustWaitForRoom() const {
    const bool isChannelFull = m_options.channelCapacity > 0 && m_channel.size() >= m_options.channelCapacity;
    return (isChannelFull && !isDeliveringHere()) || (m_backlog.size() >= kMaxBacklog && callbackDepth == 0);
}

void SharedWindow::trigger() {
    const auto self = shared_from_this();
    Lock lock(m_mutex);
    if (m_phase != Phase::Running)
        return;
    m_pipeline->trigger(now());
    collect();
    deliver(lock);
}

void SharedWindow::tick() {
    Lock lock(m_mutex);
    if (m_phase != Phase::Running)
        return;
    m_pipeline->runClockTo(now());
    collect();
    deliver(lock);
}

void SharedWindow::runTimer() {
    while (true) {
        Lock lock(m_mutex);
        m_timerNeeded.wait(lock, [this] { return m_isClosed || m_phase == Phase::Running; });
        if (m_timerNeeded.wait_for(lock, m_options.tick, [this] { return m_isClosed; }))
            return;
        lock.unlock();
        tick();
    }
}

Timestamp SharedWindow::now() const {
    return m_options.clock ? m_options.clock->now() : std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

void SharedWindow::setCallback(Callback callback) {
    // Declared before the lock, so that the old callback's destructor runs after it is released.
    auto other = callback ? std::make_shared<const Callback>(std::move(callback)) : nullptr;
    const Lock lock(m_mutex);
    m_callback.swap(other);
}

std::optional<Result> SharedWindow::read() {
    return readBy(std::nullopt);
}

std::optional<Result> SharedWindow::tryRead(Duration timeout) {
    constexpr Duration kCentury = 36'500 * kDay; // Much more would overflow in nanoseconds.
    return readBy(std::chrono::steady_clock::now() + std::clamp(timeout, kZeroDuration, kCentury));
}

std::optional<Result> SharedWindow::readBy(std::optional<std::chrono::steady_clock::time_point> deadline) {
    Lock lock(m_mutex);
    const auto isSettled = [this, stopCount = m_stopCount] {
        return !m_channel.empty() || m_options.channelCapacity == 0 || m_phase == Phase::Stopped ||
               m_stopCount != stopCount || isDeliveringHere();
    };
    if (!deadline)
        m_readable.wait(lock, isSettled);
    else if (*deadline > std::chrono::steady_clock::now())
        m_readable.wait_until(lock, *deadline, isSettled);
    if (m_channel.empty())
        return std::nullopt;
    Result result = std::move(m_channel.front());
    m_channel.pop_front();
    if (m_channel.size() + 1 == m_options.channelCapacity)
        m_roomMade.notify_all();
    return result;
}

Counts SharedWindow::counts() const {
    const Lock lock(m_mutex);
    Counts counts = m_pipeline->counts();
    counts.unheard = m_unheard;
    counts.callbackErrors = m_callbackErrors;
    counts.unread = std::ssize(m_channel);
    return counts;
}

std::vector<std::string> SharedWindow::takeWarnings() {
    const Lock lock(m_mutex);
    std::ranges::move(m_pipeline->takeWarnings(), std::back_inserter(m_warnings));
    return std::exchange(m_warnings, {});
}

/// Queues the pipeline's new results. It happens under the lock that made them, which is what keeps them in order.
void SharedWindow::collect() {
    const bool hasChannel = m_options.channelCapacity > 0;
    for (Result& result : m_pipeline->takeResults()) {
        if (hasChannel && m_callback)
            m_channel.push_back(result);
        if (m_callback)
            m_backlog.push_back({m_callback, std::move(result)});
        else if (hasChannel)
            m_channel.push_back(std::move(result));
        else
            ++m_unheard;
        m_readable.notify_one();
    }
}

/// Works through the backlog, unless some thread already does: another, or this one further up its stack.
void SharedWindow::deliver(Lock& lock) {
    if (m_backlog.empty() || m_deliverer != std::thread::id())
        return;
    m_deliverer = std::this_thread::get_id();
    ++callbackDepth;
    while (!m_backlog.empty()) {
        Delivery delivery = std::move(m_backlog.front());
        m_backlog.pop_front();
        if (m_backlog.size() + 1 == kMaxBacklog)
            m_roomMade.notify_all();
        lock.unlock();
        const std::optional<std::string> thrown = callGuarded(*delivery.callback, delivery.result);
        delivery = {}; // It may own the last of a replaced callback, whose destructor is the user's code too.
        lock.lock();
        if (thrown && ++m_callbackErrors == 1)
            m_warnings.push_back("the callback threw: " + *thrown);
    }
    --callbackDepth;
    m_deliverer = {};
    m_deliveryEnded.notify_all();
}

} // namespace tidemark::embed
