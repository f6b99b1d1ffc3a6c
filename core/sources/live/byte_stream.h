#pragma once

#include "sources/live/channel.h"
#include "sources/stream_framer.h"

namespace tidemark {

/// Frames the bytes of a pipe, a followed file or a TCP connection into a channel.
class ByteStream {
public:
    enum class Flow { More, Dry, Closed };

    explicit ByteStream(Channel& channel);

    /// Reads once, which blocks only if the descriptor has nothing and is a blocking one.
    Expected<Flow> read(int descriptor);
    /// Reads until the other end closes or the channel stops, and then delivers what is left.
    Expected<void> readToEnd(int descriptor);
    /// Delivers an unfinished last record, and starts afresh.
    Expected<void> finish();

    /// The bytes of the last read, valid until the next on this thread.
    std::string_view lastRead() const { return m_lastRead; }

private:
    Expected<void> handOn(const Expected<void>& outcome);

    Channel* m_channel;
    FramerSettings m_settings;
    StreamFramer m_framer;
    bool m_hasBytes = false;
    RawBatch m_batch;
    std::string_view m_lastRead;
};

/// Waits until the descriptor is ready for `events`. False if it is not, and the channel should stop.
bool waitFor(int descriptor, short events, const Channel& channel);

} // namespace tidemark
