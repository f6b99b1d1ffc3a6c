#include "sources/batch_size.h"
#include "sources/live/byte_stream.h"
#include "sources/live/connections.h"
#include "sources/live/messages.h"
#include "sources/live/reconnect.h"
#include "sources/live/sockets.h"
#include "sources/live/system_extras.h"

#include <poll.h>
#include <sys/socket.h>

namespace tidemark {
namespace {

/// Further clients wait until one leaves.
constexpr std::size_t kMostClients = 900;

struct TcpClient {
    Descriptor socket;
    ByteStream stream;
};

/// What it sent that cannot be framed is counted as one rejected record.
void dismiss(TcpClient& client, Channel& channel) {
    if (const Expected<void> finished = client.stream.finish(); !finished) {
        RawBatch batch;
        batch.add({.input = channel.id(), .fault = "a client was disconnected: " + finished.error().message});
        channel.deliver(batch);
    }
    client.socket = Descriptor();
}

void acceptClients(const Descriptor& listener, std::vector<TcpClient>& clients, Channel& channel) {
    while (clients.size() < kMostClients) {
        Descriptor socket = Descriptor::neverBlocking(accept(listener.get(), nullptr, nullptr));
        if (socket) {
            clients.push_back({std::move(socket), ByteStream(channel)});
            continue;
        }
        if (errno == EMFILE || errno == ENFILE) {
            channel.warn("clients have to wait: " + systemError());
            channel.pause(20 * kMillisecond);
        }
        return;
    }
}

} // namespace

Expected<void> listenTcp(Channel& channel) {
    const Expected<Descriptor> listener = openListener(channel, SOCK_STREAM);
    if (!listener)
        return tl::unexpected(listener.error());
    std::vector<TcpClient> clients;
    std::vector<pollfd> watched;
    for (bool isDone = false; !isDone;) {
        watched.clear();
        for (const TcpClient& client : clients)
            watched.push_back({client.socket.get(), POLLIN});
        watched.push_back({clients.size() < kMostClients ? listener->get() : -1, POLLIN});
        watched.push_back({channel.stopDescriptor(), POLLIN});
        const int ready = poll(watched.data(), watched.size(), -1);
        isDone = channel.isOutOfTime() || (ready == 1 && watched.back().revents != 0);

        for (std::size_t index = 0; index < clients.size(); ++index) {
            if (watched[index].revents == 0)
                continue;
            const auto flow = clients[index].stream.read(clients[index].socket.get());
            if (!flow || *flow == ByteStream::Flow::Closed)
                dismiss(clients[index], channel);
        }
        const bool hasCaller = watched[clients.size()].revents != 0;
        std::erase_if(clients, [](const TcpClient& client) { return !client.socket; });
        if (hasCaller)
            acceptClients(*listener, clients, channel);
    }
    for (TcpClient& client : clients)
        dismiss(client, channel);
    return {};
}

Expected<void> connectTcp(Channel& channel) {
    const Address address = parseAddress(channel.input().source.network.connect).value();
    ByteStream stream(channel);
    return keepConnected(channel, [&]() -> Breakdown {
        const Expected<Descriptor> socket = openConnection(address, channel);
        if (!socket)
            return {socket.error().message};
        channel.setState(InputState::Live, "connected to " + address.text());
        const Expected<void> outcome = stream.readToEnd(socket->get());
        return {outcome ? "the server closed the connection" : outcome.error().message};
    });
}

/// While the channel is full, the kernel discards datagrams, and counts them.
Expected<void> listenUdp(Channel& channel) {
    const Expected<Descriptor> socket = openListener(channel, SOCK_DGRAM);
    if (!socket)
        return tl::unexpected(socket.error());
    Expected<ConvertingFramer> framer = openMessageFramer(channel);
    if (!framer)
        return tl::unexpected(framer.error());
    std::vector<char> buffer(65'536);
    const auto receive = [&] { return recv(socket->get(), buffer.data(), buffer.size(), 0); };
    RawBatch batch;
    while (waitFor(socket->get(), POLLIN, channel)) {
        for (ssize_t size = 0; !isFull(batch) && (size = receive()) >= 0;)
            framer->push({buffer.data(), static_cast<std::size_t>(size)}, {}, batch);
        channel.warnAll(framer->takeWarnings());
        channel.deliver(batch);
        channel.setLost(droppedDatagrams(*socket));
    }
    constexpr std::int64_t kMostLeftOver = 65'536;
    std::int64_t unread = 0;
    while (unread < kMostLeftOver && receive() >= 0)
        ++unread;
    channel.setLost(droppedDatagrams(*socket) + unread);
    return {};
}

} // namespace tidemark
