#pragma once

#include "runtime/frame.h"
#include "runtime/wakeup.h"

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

class QThread;

namespace tidemark {

class Session;

/// Runs a `Session` on a QThread. Commands go in through a queue, and frames come out of a one-slot mailbox, so
/// neither side ever waits for the other.
class Worker {
public:
    using Command = std::function<void(Session&)>;
    /// Of the waiting commands on one topic, only the newest is run, unless one without a topic lies between.
    enum class Topic { None, Scenario, View, Seek };

    /// `onFrame` is called on the worker's thread when the mailbox has been filled.
    explicit Worker(std::function<void()> onFrame);
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// Returns the `Frame::commandCount` from which frames reflect the command.
    std::int64_t post(Command command, Topic topic = Topic::None);
    /// Empties the mailbox. No further frame is made while it is full.
    std::shared_ptr<const Frame> takeFrame();

private:
    void run();
    /// How many commands have been posted, or nothing once the thread should stop.
    std::optional<std::int64_t> runCommands(Session& session);
    bool isMailboxEmpty();
    void deliver(Frame frame);

    std::function<void()> m_onFrame;
    Wakeup m_wakeup;
    std::mutex m_mutex;
    std::vector<std::pair<Topic, Command>> m_commands;
    std::int64_t m_commandCount = 0;
    std::shared_ptr<const Frame> m_mailbox;
    bool m_isStopping = false;
    std::unique_ptr<QThread> m_thread;
};

} // namespace tidemark
