#include "runtime/worker.h"

#include "runtime/session.h"

#include <QThread>

namespace tidemark {
namespace {

using SteadyClock = std::chrono::steady_clock;

constexpr Duration kFrameInterval = Session::kShortestFrameInterval;

Duration since(SteadyClock::time_point then) {
    return std::chrono::duration_cast<Duration>(SteadyClock::now() - then);
}

/// False if `work` threw, which the session then shows.
bool attempt(Session& session, const std::function<void()>& work) {
    try {
        work();
        return true;
    } catch (const std::exception& fault) {
        session.fail(fault);
        return false;
    }
}

Frame frameAfter(Duration passed, Session& session) {
    Frame frame;
    const bool isMade = attempt(session, [&] {
        session.transport().passTime(passed);
        frame = session.frame();
    });
    return isMade ? frame : session.frame();
}

} // namespace

Worker::Worker(std::function<void()> onFrame)
    : m_onFrame(std::move(onFrame)), m_thread(QThread::create([this] { run(); })) {
    m_thread->setObjectName("engine");
    m_thread->start();
}

Worker::~Worker() {
    {
        const std::lock_guard lock(m_mutex);
        m_isStopping = true;
    }
    m_wakeup.ring();
    m_thread->wait();
}

std::int64_t Worker::post(Command command, Topic topic) {
    const std::lock_guard lock(m_mutex);
    // A command without a topic must see all that was posted before it.
    for (auto waiting = m_commands.rbegin(); waiting != m_commands.rend() && waiting->first != Topic::None; ++waiting) {
        if (waiting->first == topic) {
            m_commands.erase(std::next(waiting).base());
            break;
        }
    }
    m_commands.emplace_back(topic, std::move(command));
    m_wakeup.ring();
    return ++m_commandCount;
}

std::shared_ptr<const Frame> Worker::takeFrame() {
    const std::lock_guard lock(m_mutex);
    m_wakeup.ring();
    return std::exchange(m_mailbox, nullptr);
}

void Worker::run() {
    Session session([this] { m_wakeup.ring(); });
    std::int64_t shownCommands = 0;
    bool hasNews = false;
    SteadyClock::time_point lastFrame;
    SteadyClock::time_point lastChange;
    while (const std::optional<std::int64_t> commands = runCommands(session)) {
        if (*commands != shownCommands && !hasNews)
            lastChange = SteadyClock::now();
        bool isBusy = true;
        attempt(session, [&] { isBusy = session.work(); });
        hasNews = hasNews || isBusy || *commands != shownCommands || session.transport().isAnimated();
        // A short replay finishes before the next frame, so that the picture does not flicker while a slider moves.
        const Duration interval = *commands == shownCommands ? session.frameInterval() : kFrameInterval;
        const bool isDue = session.hasNewOutline() ||
                           (since(lastFrame) >= interval && (!isBusy || since(lastChange) >= 2 * kFrameInterval));
        if (hasNews && isDue && isMailboxEmpty()) {
            const Duration passed = std::min(since(lastFrame), 10 * kFrameInterval);
            lastFrame = SteadyClock::now();
            Frame frame = frameAfter(passed, session);
            frame.commandCount = shownCommands = *commands;
            hasNews = false;
            deliver(std::move(frame));
        } else if (!isBusy) {
            m_wakeup.wait(hasNews && !isDue ? interval - since(lastFrame) : kHour);
        }
    }
}

std::optional<std::int64_t> Worker::runCommands(Session& session) {
    std::unique_lock lock(m_mutex);
    if (m_isStopping)
        return std::nullopt;
    const auto commands = std::exchange(m_commands, {});
    const std::int64_t count = m_commandCount;
    lock.unlock();
    for (const auto& waiting : commands)
        attempt(session, [&] { waiting.second(session); });
    return count;
}

bool Worker::isMailboxEmpty() {
    const std::lock_guard lock(m_mutex);
    return !m_mailbox;
}

void Worker::deliver(Frame frame) {
    {
        const std::lock_guard lock(m_mutex);
        m_mailbox = std::make_shared<const Frame>(std::move(frame));
    }
    m_onFrame();
}

} // namespace tidemark
