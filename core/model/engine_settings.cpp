#include "model/engine_settings.h"

#include <algorithm>
#include <array>

namespace tidemark {

std::span<const EngineTraits> allEngines() {
    static constexpr std::array<EngineTraits, 5> kEngines{{
        {.type = EngineType::Tidemark,
         .name = "tidemark",
         .label = "Tidemark",
         .hasTriggers = true,
         .hasWatermarkOptions = true,
         .hasClockOptions = true,
         .hasCumulatingWindows = true},
        {.type = EngineType::Flink,
         .name = "flink",
         .label = "Flink",
         .hasTriggers = true,
         .hasWatermarkOptions = true,
         .hasSubtasks = true},
        {.type = EngineType::FlinkSql,
         .name = "flink-sql",
         .label = "Flink SQL",
         .hasWatermarkOptions = true,
         .hasCumulatingWindows = true,
         .hasSubtasks = true},
        {.type = EngineType::Spark,
         .name = "spark",
         .label = "Spark",
         .waitWord = "watermark delay",
         .partitionWord = "input",
         .hasOutputModes = true,
         .hasBatches = true},
        {.type = EngineType::KafkaStreams,
         .name = "kafka-streams",
         .label = "Kafka Streams",
         .waitWord = "grace period",
         .partitionWord = "task",
         .hasBoundaries = false,
         .hasOutputModes = true,
         .hasTasks = true},
    }};
    return kEngines;
}

const EngineTraits& traitsOf(EngineType type) {
    return *std::ranges::find(allEngines(), type, &EngineTraits::type);
}

} // namespace tidemark
