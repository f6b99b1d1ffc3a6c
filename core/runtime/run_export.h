#pragma once

#include "formats/output/result_writer.h"
#include "history/snapshot.h"

#include <filesystem>

namespace tidemark {

/// Repeats the run, and writes its records to a file, whole or not at all.
Expected<void> exportRun(const Snapshot& run, const OutputOptions& options, const std::filesystem::path& path,
                         const Progress& progress = {});

} // namespace tidemark
