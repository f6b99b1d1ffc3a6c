#include "sources/live/live_source.h"

#include "model/invariant.h"

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace tidemark {
namespace {

std::atomic<int> runningConnections = 0;

void runConnection(Connection connection, const std::shared_ptr<Channel>& channel) {
    // A peer that hangs up is an error to handle, not a reason to die. Threads that libraries start inherit this.
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);

    ++runningConnections;
    Expected<void> outcome;
    try {
        outcome = connection(*channel);
    } catch (const std::exception& fault) {
        outcome = failure("{}", describeFault("reading", fault));
    }
    --runningConnections;
    channel->finish(outcome);
}

} // namespace

LiveSource::LiveSource(Connection connection, const InputSettings& input, InputId id,
                       const std::function<void()>& onNews)
    : m_channel(std::make_shared<Channel>(input, id, onNews)), m_thread(runConnection, connection, m_channel) {}

LiveSource::~LiveSource() {
    if (m_channel->abandon())
        m_thread.join();
    else
        m_thread.detach();
}

int leaveProgram(int status) {
    if (runningConnections > 0) {
        std::fflush(nullptr);
        std::_Exit(status);
    }
    return status;
}

bool LiveSource::beginToEnd() {
    m_channel->requestStop();
    return true;
}

} // namespace tidemark
