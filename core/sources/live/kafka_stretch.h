#pragma once

#include "sources/live/kafka_client.h"
#include "sources/live/kafka_cursor.h"

namespace tidemark {

/// Where to go on reading each partition.
using KafkaOffsets = std::map<KafkaPartitionId, KafkaCursor>;

/// Finds where `from` is in each partition. It reads on from there to `until`, or with `merge_partitions`, to the
/// present end. The result is empty if the channel was stopped first.
Expected<KafkaOffsets> readKafkaStretch(Channel& channel, ConvertingFramer& framer, const std::string& password);

} // namespace tidemark
