#pragma once

#include "exchange/exported.h"
#include "support/temporary_folder.h"

namespace tidemark {

/// A policy to try on a real engine.
struct JobCase {
    std::string name;
    /// Made to a scenario that counts by key in tumbling windows of 5 s, with a wait of 2 s and the time field `ms`.
    Edits edits;
    /// Any of these words: `whole` runs the whole export, and not the snippet in a small job. `wrong_clock` adds
    /// records from the future and from long ago, `wrong_partition` a partition with only such records, and
    /// `tombstones` those. `keeps_all` says that no event is lost, and `local_bounds` that the job prints Berlin's time
    /// as if it were UTC.
    std::string traits;

    bool has(std::string_view trait) const { return traits.find(trait) != std::string::npos; }
};

/// The value of an environment variable, or nothing.
std::string environmentValue(const char* name);

/// The cases for one of the four engines.
std::vector<JobCase> jobCasesFor(ExportTarget target);

/// The scenario under the target's rules. `input` says where its records are.
Json scenarioFor(const JobCase& jobCase, ExportTarget target, const Json& input);

/// The whole export, or else the small job in `jobs/` with each piece of the snippet pasted under its heading.
std::string programFor(const JobCase& jobCase, ExportTarget target, const Json& scenario);

/// Saves a program in Java under a class name of its own, which it returns, so that several can share a JVM.
std::string saveJavaClass(const TemporaryFolder& folder, const std::string& name, const std::string& program);

/// The class path of the target's engine, in the folder that fetch-jars.sh fills.
std::string classPathOf(ExportTarget target);

/// Compiles the folder's Java, with the helpers in `jobs/`.
void compileJava(const TemporaryFolder& folder, ExportTarget target);

/// What the command prints, run in the folder. It throws if that fails.
std::string outputOf(const TemporaryFolder& folder, const std::string& command);

std::vector<Json> jsonLinesOf(const std::string& text);

} // namespace tidemark
