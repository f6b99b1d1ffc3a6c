#pragma once

#include "sources/live/channel.h"

namespace tidemark {

/// Reads one live input into its channel, on a thread of its own, until it ends, fails or is asked to stop.
using Connection = Expected<void> (*)(Channel&);

Expected<void> readPipe(Channel& channel);
Expected<void> followFile(Channel& channel);
Expected<void> listenTcp(Channel& channel);
Expected<void> connectTcp(Channel& channel);
Expected<void> listenUdp(Channel& channel);
Expected<void> connectWebSocket(Channel& channel);
Expected<void> connectMqtt(Channel& channel);
Expected<void> connectKafka(Channel& channel);

} // namespace tidemark
