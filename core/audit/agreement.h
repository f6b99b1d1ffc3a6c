#pragma once

#include "audit/input_span.h"
#include "audit/lineup.h"

namespace tidemark {

enum class MismatchKind { Missing, Extra, Different };
std::string_view nameOf(MismatchKind kind);

/// A window on which a run and the job's output disagree.
struct Mismatch {
    MismatchKind kind = MismatchKind::Different;
    std::string key;
    TimeSpan window;
    /// None if the run has no result for it.
    std::optional<WindowValues> expected;
    /// The rows of the output that make the job's result. It is empty if the job has none.
    std::vector<std::size_t> rows;
    /// The events that may make the difference: those that the run lost, or else the latest that it counted.
    std::vector<Seq> events;
};

/// How well a run reproduces the output.
struct Agreement {
    std::int64_t matched = 0;
    /// How many windows were compared.
    std::int64_t of = 0;
    /// How far apart the numbers are, in all. It tells a near miss from a far one where neither matches.
    double distance = 0;
    /// The job's windows that the input does not span. They were not compared.
    std::int64_t outside = 0;
    /// The windows that match as they stand, though the run has not fired them.
    std::int64_t unfired = 0;
    /// The windows that pass only because the run's watermark lags behind the job's. They count against a hypothesis.
    std::int64_t doubtful = 0;

    bool isWhole() const { return matched == of && of > 0; }
    double share() const { return of > 0 ? static_cast<double>(matched) / static_cast<double>(of) : 0; }
    bool isBetterThan(const Agreement& other) const {
        return std::pair(share(), -distance) > std::pair(other.share(), -other.distance);
    }
};

/// Holds the run against the job's windows. It adds each that does not match to `mismatches`, if that is given.
Agreement agreementOf(const RunCopy& run, const InputSpan& input, const Lineup& lineup, const Progress& progress,
                      std::vector<Mismatch>* mismatches = nullptr);

} // namespace tidemark
