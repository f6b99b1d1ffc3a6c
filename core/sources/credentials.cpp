#include "sources/credentials.h"

#include <unistd.h>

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

Expected<void> checkCaFile(const NetworkSettings& network) {
    if (!network.caFile.empty() && access(network.caFile.c_str(), R_OK) != 0)
        return failure("cannot read {}: {}", network.caFile, systemError());
    return {};
}

} // namespace tidemark
