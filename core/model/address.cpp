#include "model/address.h"

#include "model/text.h"

#include <fmt/ranges.h>

#include <array>
#include <charconv>

namespace tidemark {
namespace {

struct Scheme {
    InputType type;
    std::string_view prefix;
    std::uint16_t port;
    bool isSecure;
};

constexpr std::array kSchemes{
    Scheme{InputType::Mqtt, "mqtt://", 1883, false},  Scheme{InputType::Mqtt, "mqtts://", 8883, true},
    Scheme{InputType::Mqtt, "tcp://", 1883, false},   Scheme{InputType::Mqtt, "ssl://", 8883, true},
    Scheme{InputType::WebSocket, "ws://", 80, false}, Scheme{InputType::WebSocket, "wss://", 443, true}};

bool isHost(std::string_view host) {
    return lowerCase(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:%") == std::string::npos;
}

} // namespace

std::string Address::text() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Expected<Address> parseAddress(std::string_view text, std::optional<std::uint16_t> defaultPort) {
    text = trimmed(text);
    if (text.find('@') != std::string_view::npos)
        return failure("must not hold a user or password: use username and password_env");
    const std::size_t colon = text.ends_with(']') ? std::string_view::npos : text.rfind(':');
    const bool isPortAlone = colon == std::string_view::npos && parseNumber(text);
    std::string_view host = isPortAlone ? "" : text.substr(0, colon);
    if (host.starts_with('[') && host.ends_with(']'))
        host = host.substr(1, host.size() - 2);
    if (!isHost(host) || (colon == std::string_view::npos && !isPortAlone && !defaultPort))
        return failure("must be a host and port, such as 127.0.0.1:9000");

    Address address{host.empty() ? "127.0.0.1" : std::string(host), defaultPort.value_or(0)};
    if (colon != std::string_view::npos || isPortAlone) {
        const std::string_view port = text.substr(colon + 1);
        const auto [end, error] = std::from_chars(port.begin(), port.end(), address.port);
        if (error != std::errc() || end != port.end())
            return failure("must end in a port from 0 to 65535, such as 127.0.0.1:9000");
    }
    return address;
}

Expected<Url> parseUrl(std::string_view text, InputType type) {
    for (const Scheme& scheme : kSchemes) {
        if (scheme.type != type || !lowerCase(text).starts_with(scheme.prefix))
            continue;
        text.remove_prefix(scheme.prefix.size());
        return parseAddress(text.substr(0, text.find_first_of("/?#")), scheme.port).map([&](const Address& address) {
            return Url{address, scheme.isSecure};
        });
    }
    return failure("must start with {}", type == InputType::Mqtt ? "mqtt:// or mqtts://" : "ws:// or wss://");
}

std::string describeEndpoint(const SourceSettings& source) {
    const NetworkSettings& network = source.network;
    if (!network.listen.empty())
        return fmt::format("listen for {} on {}", source.type == InputType::Udp ? "UDP" : "TCP",
                           parseAddress(network.listen).value_or(Address()).text());
    if (source.type == InputType::Kafka)
        return fmt::format("connect to Kafka at {}", fmt::join(network.brokers, ", "));
    // A query may hold a token.
    return "connect to " + network.connect + network.url.substr(0, network.url.find_first_of("?#"));
}

} // namespace tidemark
