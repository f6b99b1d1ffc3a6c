#pragma once

#include "model/scenario.h"

namespace tidemark::exporting {

/// The query of ArkFlow's `sql` processor for the keys, filter and aggregates. Each aggregate has its name as alias.
std::string arkFlowQuery(const Scenario& scenario);

} // namespace tidemark::exporting
