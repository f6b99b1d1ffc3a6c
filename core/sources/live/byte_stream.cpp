#include "sources/live/byte_stream.h"

#include "sources/batch_size.h"

#include <poll.h>

#include <array>

namespace tidemark {

ByteStream::ByteStream(Channel& channel)
    : m_channel(&channel), m_settings(framerSettings(channel.input(), channel.id())),
      m_framer(channel.input().source, m_settings) {}

Expected<ByteStream::Flow> ByteStream::read(int descriptor) {
    constexpr std::size_t kSlice = std::size_t{16} << 10;
    thread_local std::vector<char> buffer(4 * kSlice);
    const ssize_t count = ::read(descriptor, buffer.data(), buffer.size());
    if (count < 0)
        return errno == EAGAIN || errno == EINTR ? Expected<Flow>(Flow::Dry) : failure("{}", systemError());
    m_lastRead = {buffer.data(), static_cast<std::size_t>(count)};
    m_hasBytes = m_hasBytes || count > 0;
    Expected<void> outcome;
    // In slices, since packed bytes can unpack to a thousand times their size.
    for (std::size_t from = 0; from < m_lastRead.size() && outcome; from += kSlice) {
        outcome = m_framer.push(m_lastRead.substr(from, kSlice), m_batch);
        if (isFull(m_batch))
            m_channel->deliver(m_batch);
    }
    return handOn(outcome).map([&] { return count == 0 ? Flow::Closed : Flow::More; });
}

Expected<void> ByteStream::readToEnd(int descriptor) {
    Expected<Flow> flow = Flow::More;
    while (flow && *flow != Flow::Closed && waitFor(descriptor, POLLIN, *m_channel))
        flow = read(descriptor);
    Expected<void> finished = finish();
    return flow ? finished : tl::unexpected(flow.error());
}

Expected<void> ByteStream::finish() {
    Expected<void> outcome = handOn(m_framer.finish(m_batch));
    // A stretch without a byte says nothing about the columns.
    if (std::exchange(m_hasBytes, false))
        m_settings.earlierLayout = m_framer.text().layout();
    m_framer = StreamFramer(m_channel->input().source, m_settings);
    return outcome;
}

Expected<void> ByteStream::handOn(const Expected<void>& outcome) {
    m_channel->warnAll(m_framer.text().takeWarnings());
    m_channel->deliver(m_batch);
    return outcome;
}

bool waitFor(int descriptor, short events, const Channel& channel) {
    std::array<pollfd, 2> watched{{{descriptor, events}, {channel.stopDescriptor(), POLLIN}}};
    while (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
    }
    return watched[0].revents != 0 && !channel.isOutOfTime();
}

} // namespace tidemark
