#pragma once

#include "sources/live/channel.h"

class QSslConfiguration;

namespace tidemark {

/// Checks the channel's certificates and key, and gives its password, which is empty if it has none.
Expected<std::string> prepareLogin(Channel& channel, bool usesTls);

/// Checks the peer, by `ca_file` if there is one, and shows it `cert_file` if there is one.
QSslConfiguration tlsConfigurationOf(const NetworkSettings& network);

} // namespace tidemark
