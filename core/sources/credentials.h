#pragma once

#include "model/error.h"
#include "model/scenario.h"

namespace tidemark {

/// It has a user, and neither a prompt nor the environment has given the password.
bool needsPassword(const NetworkSettings& network);

/// The value of an environment variable, which the setting `key` names. Empty if it names none.
Expected<std::string> secretIn(const std::string& variable, std::string_view key);

/// Each is empty if there is none, and fails if the variable that should hold it is not set.
Expected<std::string> passwordOf(const NetworkSettings& network);
Expected<std::string> keyPasswordOf(const NetworkSettings& network);
Expected<std::string> registryPasswordOf(const NetworkSettings& network);

/// As Kafka's clients take it.
const char* nameOf(SaslMechanism mechanism);

} // namespace tidemark
