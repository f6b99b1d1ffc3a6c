#pragma once

#include "formats/scenario/setting_path.h"

#include <array>
#include <filesystem>
#include <vector>

namespace tidemark {

enum class ExportTarget { Flink, FlinkSql, StreamSql, ArkFlow, Spark, KafkaStreams };

struct ExportTargetInfo {
    ExportTarget target;
    /// As `--to` takes it.
    std::string_view name;
    std::string_view title;
    std::string_view fileName;
    /// It is one of the engines whose rules a run can follow, and goes by the same name.
    bool hasSnippet = true;
};

inline constexpr std::array<ExportTargetInfo, 6> kExportTargets{{
    {ExportTarget::Flink, "flink", "Flink DataStream", "Job.java"},
    {ExportTarget::FlinkSql, "flink-sql", "Flink SQL", "job.sql"},
    {ExportTarget::Spark, "spark", "PySpark", "job.py"},
    {ExportTarget::KafkaStreams, "kafka-streams", "Kafka Streams", "App.java"},
    {ExportTarget::StreamSql, "streamsql", "StreamSQL", "statement.sql", false},
    {ExportTarget::ArkFlow, "arkflow", "ArkFlow", "arkflow.yaml", false},
}};

struct ExportOptions {
    ExportTarget target = ExportTarget::Flink;
    /// With zero, the two Flinks take `engine.parallelism`, and the others have one task.
    int parallelism = 0;
    /// Only the few lines that set the late-data policy, to paste into a job that exists.
    bool isSnippet = false;
};

struct ExportedPolicy {
    std::string text;
    /// Each names a setting that the target lacks or treats differently, and is also a comment in `text` if the target
    /// has those.
    std::vector<std::string> warnings;
};

/// Writes the scenario found in `folder` for another engine. It reads the start of input files to learn their layout,
/// and connects to nothing. It fails only if the scenario is not valid.
Expected<ExportedPolicy> exportPolicy(const Json& scenario, const std::filesystem::path& folder,
                                      const ExportOptions& options);

/// Whether the edits change the code of the snippet for the scenario's engine, or under Tidemark's rules, of any
/// snippet. It reads no file.
bool changesSnippet(const Json& scenario, const std::filesystem::path& folder, const SettingEdits& edits);

} // namespace tidemark
