#pragma once

#include <map>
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

using ClientProperties = std::map<std::string, std::string>;

/// The same for the properties in a job's script. Their passwords stay there, so no variable is named for them.
ClientConfig readClientProperties(const ClientProperties& properties);

struct ClientPasswords {
    std::string brokers;
    std::string key;
    std::string registry;
};

ClientPasswords passwordsIn(const ClientProperties& properties);

} // namespace tidemark
