#pragma once

#include "model/time.h"

#include <span>
#include <string_view>
#include <vector>

namespace tidemark {

/// Whose rules a run follows.
enum class EngineType { Tidemark, Flink, FlinkSql, Spark, KafkaStreams };
enum class OutputMode { Append, Update };
enum class FlinkVersion { V21, V22 };

/// How a job reads one of its inputs.
struct TableReading {
    std::uint32_t parallelism = 1;
    /// The subtask that reads partition 0.
    std::uint32_t firstSubtask = 0;
    /// Zero if its partitions never become idle.
    Duration idleTimeout{};

    bool operator==(const TableReading&) const = default;
};

struct EngineSettings {
    EngineType type = EngineType::Tidemark;
    /// How many subtasks read each input.
    std::int64_t parallelism = 1;
    FlinkVersion version = FlinkVersion::V21;
    Duration batchInterval{};
    OutputMode outputMode = OutputMode::Append;
    /// How many tasks the keys are spread over. With zero, each partition of the input is a task.
    std::int64_t repartition = 0;
    /// The arrival times at which the application started again.
    std::vector<Timestamp> restarts;
    /// For each input, whether the scenario's filter reads its time field.
    std::vector<bool> filterReadsTime;
    /// For each input of a job. `parallelism` is then the highest of theirs.
    std::vector<TableReading> tables;

    bool operator==(const EngineSettings&) const = default;
};

/// Which settings an engine has, and its words for them. Its rules are in `core/engine/rules.cpp`.
struct EngineTraits {
    EngineType type;
    /// As a scenario spells it.
    std::string_view name;
    std::string_view label;
    /// Its word for `watermark.max_out_of_orderness`.
    std::string_view waitWord = "out-of-orderness";
    /// Its word for each of the things that have a watermark of their own.
    std::string_view partitionWord = "partition";

    /// Allowed lateness, triggers, and the counting and global windows that triggers serve.
    bool hasTriggers = false;
    /// The watermark's interval, strategy and idle timeout, and a choice of whether it sees filtered records.
    bool hasWatermarkOptions = false;
    /// `idle_mode` and `max_future_skew`, which both read the clock.
    bool hasClockOptions = false;
    /// `offset`, `align` and `timezone`.
    bool hasBoundaries = true;
    bool hasCumulatingWindows = false;
    bool hasOutputModes = false;
    bool hasBatches = false;
    bool hasTasks = false;
    /// `engine.parallelism` and `engine.version`.
    bool hasSubtasks = false;
};

std::span<const EngineTraits> allEngines();
const EngineTraits& traitsOf(EngineType type);

} // namespace tidemark
