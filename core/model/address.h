#pragma once

#include "model/error.h"
#include "model/scenario.h"

namespace tidemark {

struct Address {
    std::string host;
    std::uint16_t port = 0;

    std::string text() const;
    bool operator==(const Address&) const = default;
};

struct Url {
    Address address;
    bool isSecure = false;
};

/// Reads `host:port` or `[::1]:port`. Without a host it is loopback, and without a port `defaultPort`.
Expected<Address> parseAddress(std::string_view text, std::optional<std::uint16_t> defaultPort = std::nullopt);

/// Reads the URL of an MQTT or WebSocket input. An error never repeats the URL, which may hold a secret.
Expected<Url> parseUrl(std::string_view text, InputType type);

/// What opening a network source does: `listen for UDP on 127.0.0.1:9000`.
std::string describeEndpoint(const SourceSettings& source);

} // namespace tidemark
