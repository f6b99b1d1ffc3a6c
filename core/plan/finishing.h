#pragma once

#include "plan/builder.h"

namespace tidemark::plan {

/// Keeps the stages that lead to these sinks, and throws the first refusal among them. As in Flink, a column that
/// nothing reads is never worked out, so it cannot stop the job.
JobPlan finishPlan(Builder& builder, const std::vector<StageId>& sinks);

} // namespace tidemark::plan
