#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"
#include "syntax/script_error.h"

#include <filesystem>

namespace tidemark {

constexpr std::string_view kJobKey = "job";

/// It goes by the name alone.
bool isJobFile(const std::filesystem::path& path);

/// Whether the scenario has a job in place of a window.
bool hasJob(const Json& scenario);

/// A job's script, and what messages call it.
struct JobScript {
    std::string name;
    std::string text;

    /// Whether it has a table of this name, even one that no query reads.
    bool names(std::string_view table) const;
    /// The places of its passwords and keys, even if it does not parse. They may overlap.
    std::vector<Span> secrets() const;
    /// Several lines, which show the place but no secret.
    Error describe(const ScriptError& error) const;
    Expected<std::shared_ptr<const JobPlan>> plan() const;
};

/// The script that the scenario holds or names.
Expected<JobScript> loadJobScript(const Json& scenario, const std::filesystem::path& folder);

/// It plans to the same stages, on the same lines.
std::string scriptWithoutSecrets(const JobPlan& job);

} // namespace tidemark
