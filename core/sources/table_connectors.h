#pragma once

#include "formats/scenario/json.h"
#include "model/scenario.h"
#include "plan/job_plan.h"

namespace tidemark {

/// The entry of `inputs` that reads what a table's own connector would, or else makes rows up. It holds no secret.
/// Throws `ScriptError` for an option that Tidemark cannot follow.
Json inputOfConnector(const TablePlan& table, bool makesUpRows, std::vector<std::string>& warnings);

/// Gives an input the passwords in its table's options, if it goes to the brokers that those name.
void takePasswordsFromScript(InputSettings& input);

} // namespace tidemark
