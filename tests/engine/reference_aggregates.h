#pragma once

#include "model/event.h"
#include "model/policy.h"

#include <vector>

namespace tidemark::reference {

struct Member {
    Seq seq = 0;
    Timestamp time;
    std::vector<Cell> cells;
};

/// Computed from scratch. The members are in order of arrival.
Cell aggregateOf(const Aggregate& aggregate, const Policy& policy, const std::vector<Member>& members);

/// Whether the policy has a `when` trigger that holds of the members.
bool conditionHolds(const Policy& policy, const std::vector<Member>& members);

} // namespace tidemark::reference
