#pragma once

#include "sources/live/channel.h"

namespace tidemark {

/// Why an attempt to connect failed, or a connection broke.
struct Breakdown {
    std::string reason;
    /// The peer refused the login or could not be trusted, so trying again would not help.
    bool isRefusal = false;
};

/// The waits between attempts to connect.
class Backoff {
public:
    /// The wait after an attempt that was connected for so long.
    Duration after(Duration connected);

private:
    Duration m_wait = kZeroDuration;
};

/// The breakdown for a certificate that failed its check.
Breakdown untrusted(std::string_view why);

/// Shows the breakdown in the channel's state. A refusal is an error, unless the input has been connected before.
Expected<void> reportBreakdown(Channel& channel, const Breakdown& breakdown);

/// Makes attempts, at growing intervals, until asked to stop. An attempt says when it is live, and returns when it
/// is over.
Expected<void> keepConnected(Channel& channel, const std::function<Breakdown()>& attempt);

} // namespace tidemark
