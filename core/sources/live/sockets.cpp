#include "sources/live/sockets.h"

#include "sources/live/byte_stream.h"
#include "sources/live/system_extras.h"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

namespace tidemark {
namespace {

void setOption(const Descriptor& socket, int level, int option, int value) {
    setsockopt(socket.get(), level, option, &value, sizeof value);
}

/// The first of the host's addresses for which `use` gives no error number. IPv4 comes first, as most peers expect.
Expected<Descriptor> trySockets(const Address& address, int type,
                                const std::function<int(const Descriptor&, const addrinfo&)>& use) {
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = type};
    addrinfo* found = nullptr;
    if (const int error = getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found))
        return failure("{}", gai_strerror(error));
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(found, freeaddrinfo);
    int firstError = 0;
    for (const int family : {AF_INET, AF_INET6}) {
        for (const addrinfo* entry = found; entry != nullptr && firstError != EADDRINUSE; entry = entry->ai_next) {
            if (entry->ai_family != family)
                continue;
            Descriptor candidate = Descriptor::neverBlocking(socket(family, type, 0));
            const int error = candidate ? use(candidate, *entry) : errno;
            if (error == 0)
                return candidate;
            firstError = firstError != 0 ? firstError : error;
        }
    }
    return failure("{}", systemError(firstError));
}

std::uint16_t portOf(const Descriptor& socket) {
    sockaddr_in6 bound{}; // the port lies at the same place in both families
    socklen_t size = sizeof bound;
    getsockname(socket.get(), reinterpret_cast<sockaddr*>(&bound), &size);
    return ntohs(bound.sin6_port);
}

} // namespace

Expected<Descriptor> openListener(Channel& channel, int type) {
    constexpr int kDatagramBufferBytes = 8 << 20;
    const SourceSettings& source = channel.input().source;
    Address address = parseAddress(source.network.listen).value();
    Expected<Descriptor> listener = trySockets(address, type, [&](const Descriptor& socket, const addrinfo& entry) {
        if (type == SOCK_STREAM)
            setOption(socket, SOL_SOCKET, SO_REUSEADDR, 1);
        else
            setOption(socket, SOL_SOCKET, SO_RCVBUF, kDatagramBufferBytes);
        const bool isBound = bind(socket.get(), entry.ai_addr, entry.ai_addrlen) == 0;
        return isBound && (type != SOCK_STREAM || listen(socket.get(), SOMAXCONN) == 0) ? 0 : errno;
    });
    if (!listener)
        return failure("cannot {}: {}", describeEndpoint(source), listener.error().message);
    address.port = portOf(*listener);
    channel.setState(InputState::Live, "listening on " + address.text());
    return listener;
}

Expected<Descriptor> openConnection(const Address& address, const Channel& channel) {
    return trySockets(address, SOCK_STREAM, [&](const Descriptor& socket, const addrinfo& entry) {
        // We never write, so only probes can show that the peer has vanished.
        setOption(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
        probeSooner(socket);
        if (connect(socket.get(), entry.ai_addr, entry.ai_addrlen) != 0 && errno != EINPROGRESS)
            return errno;
        int error = ECANCELED;
        socklen_t size = sizeof error;
        if (waitFor(socket.get(), POLLOUT, channel))
            getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
        return error;
    });
}

} // namespace tidemark
