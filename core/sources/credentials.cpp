#include "sources/credentials.h"

#include <array>
#include <cstdlib>

namespace tidemark {

bool needsPassword(const NetworkSettings& network) {
    return !network.username.empty() && passwordOf(network).value_or("").empty();
}

Expected<std::string> passwordOf(const NetworkSettings& network) {
    if (!network.password.empty() || network.passwordVariable.empty())
        return network.password;
    if (const char* password = std::getenv(network.passwordVariable.c_str()))
        return password;
    // The name stays out of the message, in case the password itself was put there.
    return failure("the environment variable that password_env names is not set");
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
