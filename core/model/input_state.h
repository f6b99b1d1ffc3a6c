#pragma once

#include <cstdint>
#include <string>

namespace tidemark {

enum class InputState { Reading, Connecting, Live, Idle, Failed, Ended };

/// How an input's source is doing.
struct SourceStatus {
    InputState state = InputState::Reading;
    /// Such as the address that it listens on, or why it is not connected.
    std::string detail;
    /// Datagrams that reached this machine and were discarded before they could be read.
    std::int64_t lost = 0;
    bool hasBeenLive = false;

    bool operator==(const SourceStatus&) const = default;
};

} // namespace tidemark
