#pragma once

#include "model/scenario.h"
#include "plan/job_plan.h"

#include <tl/expected.hpp>

namespace tidemark {

/// Parses a Flink SQL script, and says which stages run it. The error may also be for something that Flink takes and
/// Tidemark cannot run.
tl::expected<JobPlan, ScriptError> planJob(std::string_view script);

/// The values of the options that hold passwords and keys. It takes any text, also one that `planJob` refuses.
std::vector<Span> findSecrets(std::string_view script);

/// The policy that runs a job on these inputs. Each of the job's tables needs an input of its name.
Policy policyOfJob(std::shared_ptr<const JobPlan> job, const std::vector<InputSettings>& inputs);

} // namespace tidemark
