#pragma once

#include <string>
#include <vector>

namespace tidemark {

/// What the configuration of a Kafka client says, as the settings of an input. It holds no secret.
struct ClientConfig {
    /// Keys of an input and their values, as `--set` takes them.
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::string> warnings;
};

/// It names brokers, as Java's `client.properties` and kcat's configuration do.
bool isClientConfig(std::string_view text);
ClientConfig readClientConfig(std::string_view text);

} // namespace tidemark
