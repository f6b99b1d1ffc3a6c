#pragma once

#include "formats/records/framing/message_framer.h"
#include "sources/live/channel.h"

namespace tidemark {

/// The framer for the messages of a channel, which outlives it. It turns Avro and Protobuf into JSON, by the input's
/// schema or its registry.
Expected<MessageFramer> openMessageFramer(Channel& channel);

} // namespace tidemark
