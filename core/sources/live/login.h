#pragma once

#include "sources/live/channel.h"

namespace tidemark {

/// Checks the channel's `ca_file`, and gives its password, which is empty if it has none.
Expected<std::string> prepareLogin(Channel& channel, bool usesTls);

} // namespace tidemark
