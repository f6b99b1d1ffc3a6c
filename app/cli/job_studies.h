#pragma once

#include "cli/study_commands.h"

namespace tidemark {

// The commands that study a job. Each prints its lines, and returns the exit status.

/// The journey of a record. With `row`, the records behind that row of the output. With neither, what each stage waits
/// for.
int explainJobCommand(const LoadedScenario& loaded, const OutputOptions& output, std::optional<Seq> seq,
                      std::optional<Seq> atSeq, std::optional<Seq> row);
int doctorJobCommand(const LoadedScenario& loaded, const OutputOptions& output, bool isCheck);
/// Unless `writeTo` is empty, it also saves the mended script, or a scenario that holds it.
int mendJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& writeTo);
int findInJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& text,
                     const std::string& where);
int adviseJobCommand(const LoadedScenario& loaded, const OutputOptions& output);
int compareJobsCommand(const LoadedScenario& a, const LoadedScenario& b, const OutputOptions& output);
int auditJobCommand(const LoadedScenario& loaded, const OutputOptions& output, const AuditOptions& options);

} // namespace tidemark
