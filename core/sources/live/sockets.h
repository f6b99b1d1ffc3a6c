#pragma once

#include "model/address.h"
#include "sources/live/channel.h"

namespace tidemark {

/// Binds a socket of `type` to the channel's `listen` address, and says in its state where. It does not block.
Expected<Descriptor> openListener(Channel& channel, int type);

/// Gives up when the channel stops. The socket does not block.
Expected<Descriptor> openConnection(const Address& address, const Channel& channel);

} // namespace tidemark
