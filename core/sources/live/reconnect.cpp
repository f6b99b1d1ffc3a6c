#include "sources/live/reconnect.h"

#include "model/address.h"

namespace tidemark {

Duration Backoff::after(Duration connected) {
    constexpr Duration kShortestWait = 50 * kMillisecond;
    constexpr Duration kLongestWait = 5 * kSecond;
    // A peer that accepts and hangs up at once is not worth hurrying back to.
    m_wait = connected > m_wait ? kShortestWait : std::clamp(2 * m_wait, kShortestWait, kLongestWait);
    return m_wait;
}

Breakdown untrusted(std::string_view why) {
    return {fmt::format("the certificate cannot be trusted: {}", why), true};
}

Expected<void> reportBreakdown(Channel& channel, const Breakdown& breakdown) {
    const SourceStatus status = channel.status();
    if (breakdown.isRefusal && !status.hasBeenLive)
        return failure("cannot {}: {}", describeEndpoint(channel.input().source), breakdown.reason);
    if (status.state == InputState::Live)
        channel.warn("the connection broke; what is sent until it can be made again may be missing");
    channel.setState(InputState::Connecting, breakdown.reason);
    return {};
}

Expected<void> keepConnected(Channel& channel, const std::function<Breakdown()>& attempt) {
    for (Backoff backoff;;) {
        const auto start = std::chrono::steady_clock::now();
        const Breakdown breakdown = attempt();
        if (channel.isStopping())
            return {};
        const auto lasted = std::chrono::floor<Duration>(std::chrono::steady_clock::now() - start);
        const Duration wait = backoff.after(channel.status().state == InputState::Live ? lasted : kZeroDuration);
        if (Expected<void> reported = reportBreakdown(channel, breakdown); !reported)
            return reported;
        if (!channel.pause(wait))
            return {};
    }
}

} // namespace tidemark
