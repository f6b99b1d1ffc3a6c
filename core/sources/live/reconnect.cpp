#include "sources/live/reconnect.h"

#include "model/address.h"

namespace tidemark {

Expected<void> reportBreakdown(Channel& channel, const Breakdown& breakdown) {
    const SourceStatus status = channel.status();
    if (breakdown.isRefusal && !status.hasBeenLive)
        return failure("cannot {}: {}", describeEndpoint(channel.input().source), breakdown.reason);
    if (status.state == InputState::Live)
        channel.warn("the connection broke, and is made again; what was sent meanwhile may be missing");
    channel.setState(InputState::Connecting, breakdown.reason);
    return {};
}

Expected<void> keepConnected(Channel& channel, const std::function<Breakdown()>& attempt) {
    constexpr Duration kShortestWait = 50 * kMillisecond;
    constexpr Duration kLongestWait = 5 * kSecond;
    for (Duration wait = kShortestWait;; wait = std::min(2 * wait, kLongestWait)) {
        const auto start = std::chrono::steady_clock::now();
        const Breakdown breakdown = attempt();
        if (channel.isStopping())
            return {};
        // A peer that accepts and hangs up at once is not worth hurrying back to.
        if (channel.status().state == InputState::Live && std::chrono::steady_clock::now() - start > wait)
            wait = kShortestWait;
        if (Expected<void> reported = reportBreakdown(channel, breakdown); !reported)
            return reported;
        if (!channel.pause(wait))
            return {};
    }
}

} // namespace tidemark
