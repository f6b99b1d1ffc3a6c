#pragma once

#include "audit/hypothesis.h"
#include "audit/trials.h"

namespace tidemark {

/// Widens the candidate's wait in both directions for as long as it fits, and takes the roundest value in between.
/// Only a candidate that reproduces every window keeps that range: of a near match, two ends say nothing about the
/// rest.
Hypothesis withRange(Trials& trials, const Candidate& candidate);

/// Final results show only the sum of the wait and the lateness. The job's late results show how that is split.
/// None if `whole` has that split already.
std::optional<Hypothesis> withLateResults(Trials& trials, const Guesses& guesses, const Hypothesis& whole);

} // namespace tidemark
