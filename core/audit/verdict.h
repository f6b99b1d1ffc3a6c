#pragma once

#include "audit/audit.h"

namespace tidemark {

/// Says in whole sentences what an audit has proven, and what it has not.
std::string verdictOn(const Audit& audit, const RunCopy& run, const Lineup& lineup);

} // namespace tidemark
