#pragma once

#include "formats/scenario/json.h"

#include <array>
#include <filesystem>
#include <vector>

namespace tidemark {

enum class ExportTarget { Flink, FlinkSql, StreamSql, ArkFlow };

struct ExportTargetInfo {
    ExportTarget target;
    /// As `--to` takes it.
    std::string_view name;
    std::string_view title;
    std::string_view fileName;
};

inline constexpr std::array<ExportTargetInfo, 4> kExportTargets{{
    {ExportTarget::Flink, "flink", "Flink DataStream", "Job.java"},
    {ExportTarget::FlinkSql, "flink-sql", "Flink SQL", "job.sql"},
    {ExportTarget::StreamSql, "streamsql", "StreamSQL", "statement.sql"},
    {ExportTarget::ArkFlow, "arkflow", "ArkFlow", "arkflow.yaml"},
}};

struct ExportOptions {
    ExportTarget target = ExportTarget::Flink;
    int parallelism = 1;
};

struct ExportedPolicy {
    std::string text;
    /// Each names a setting that the target lacks or treats differently, and is also a comment in `text`.
    std::vector<std::string> warnings;
};

/// Writes the scenario found in `folder` for another engine. It reads the start of input files to learn their layout,
/// and connects to nothing. It fails only if the scenario is not valid.
Expected<ExportedPolicy> exportPolicy(const Json& scenario, const std::filesystem::path& folder,
                                      const ExportOptions& options);

} // namespace tidemark
