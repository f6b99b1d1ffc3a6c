#include "sources/credentials.h"

#include <array>
#include <cstdlib>

namespace tidemark {

bool needsPassword(const NetworkSettings& network) {
    return !network.username.empty() && passwordOf(network).value_or("").empty();
}

Expected<std::string> passwordOf(const NetworkSettings& network) {
    return network.password.empty() ? secretIn(network.passwordVariable, "password_env") : network.password;
}

Expected<std::string> keyPasswordOf(const NetworkSettings& network) {
    return network.keyPassword.empty() ? secretIn(network.keyPasswordVariable, "key_password_env")
                                       : network.keyPassword;
}

Expected<std::string> registryPasswordOf(const NetworkSettings& network) {
    return network.registryPassword.empty() ? secretIn(network.registryPasswordVariable, "registry_password_env")
                                            : network.registryPassword;
}

Expected<std::string> secretIn(const std::string& variable, std::string_view key) {
    if (const char* secret = variable.empty() ? "" : std::getenv(variable.c_str()))
        return secret;
    // The name stays out of the message, in case the password itself was put there.
    return failure("the environment variable that {} names is not set", key);
}

const char* nameOf(SaslMechanism mechanism) {
    switch (mechanism) {
    case SaslMechanism::ScramSha256:
        return "SCRAM-SHA-256";
    case SaslMechanism::ScramSha512:
        return "SCRAM-SHA-512";
    case SaslMechanism::Plain:
        break;
    }
    return "PLAIN";
}

} // namespace tidemark
