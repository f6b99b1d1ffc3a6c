#pragma once

#include "analysis/advice.h"
#include "analysis/run_copy.h"
#include "cli/scenario_options.h"
#include "formats/output/result_writer.h"
#include "model/condition.h"

namespace tidemark {

struct Audit;

struct AuditOptions {
    /// The job's output: a data file, or a scenario whose input it is.
    std::string actualPath;
    /// Each like `start=window_start`.
    std::vector<std::string> matches;
    /// A mismatch makes the command fail.
    bool isCheck = false;
};

/// Audits the run and gives the result to `use`, or else prints why it cannot. Returns the exit status.
int withAudit(const RunCopy& run, const AuditOptions& options, const std::function<int(const Audit&)>& use);

// Each prints its lines, and returns the exit status.

/// One record; or without one, the watermark and the windows that are open after `atSeq` or at the end.
int explainCommand(const LoadedScenario& loaded, const OutputOptions& output, std::optional<Seq> seq,
                   std::optional<Seq> atSeq);
/// With `isCheck`, a finding makes it fail.
int doctorCommand(const LoadedScenario& loaded, const OutputOptions& output, bool isCheck);
/// It also saves the mended scenario, unless `writeTo` is empty.
int mendCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& writeTo);
/// The condition of a search. If `find` cannot search by these, it prints why and returns nothing.
std::optional<Condition> checkSearch(const std::string& text, const std::string& where);
/// The records that contain `text` and meet the condition `where`. One of the two may be empty.
int findCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& text,
                const std::string& where);
/// By `field`, or by key if that is empty.
int keysCommand(const LoadedScenario& loaded, const OutputOptions& output, const std::string& field);
int reportCommand(const LoadedScenario& loaded, const LoadedScenario* against, const AuditOptions& auditing);
int auditCommand(const LoadedScenario& loaded, const OutputOptions& output, const AuditOptions& options);
int enginesCommand(const LoadedScenario& loaded, const OutputOptions& output);
int errorsCommand(const LoadedScenario& loaded, const OutputOptions& output);
int adviseCommand(const LoadedScenario& loaded, const OutputOptions& output, const Goal& goal);
int compareCommand(const LoadedScenario& a, const LoadedScenario& b, const OutputOptions& output);
/// One record, or without one, the event times from `from` to `to`.
int extractCommand(const LoadedScenario& loaded, std::optional<Seq> seq, const std::string& from,
                   const std::string& to);

} // namespace tidemark
