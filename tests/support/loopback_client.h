#pragma once

#include "formats/descriptor.h"

#include <arpa/inet.h>
#include <sys/socket.h>

#include <stdexcept>
#include <string>

namespace tidemark {

/// Sends to a listener on loopback.
class LoopbackClient {
public:
    /// `announcement` ends in the port, as in `listening on 127.0.0.1:40123`.
    explicit LoopbackClient(const std::string& announcement) : m_socket(socket(AF_INET, SOCK_STREAM, 0)) {
        const int port = std::stoi(announcement.substr(announcement.rfind(':') + 1));
        const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
        if (connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
            throw std::runtime_error("nobody listens: " + announcement);
    }

    void send(std::string_view bytes) const {
        while (!bytes.empty()) {
            const ssize_t count = ::send(m_socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
            if (count < 0)
                throw std::runtime_error("the listener hung up");
            bytes.remove_prefix(static_cast<std::size_t>(count));
        }
    }

    /// Waits until the listener has read everything and hung up.
    void finish() const {
        char ignored = 0;
        shutdown(m_socket.get(), SHUT_WR);
        recv(m_socket.get(), &ignored, 1, 0);
    }

private:
    Descriptor m_socket;
};

} // namespace tidemark
