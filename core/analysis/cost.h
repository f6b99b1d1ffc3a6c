#pragma once

#include "analysis/doctor/doctor.h"

namespace tidemark {

/// What it costs to leave a run's settings as they are.
struct Cost {
    /// The events that were lost, and the windows that are wrong for lack of them.
    std::int64_t events = 0;
    std::int64_t windows = 0;
    /// The name of each sum, and how much its results lack in all.
    std::vector<std::pair<std::string, double>> values;
    /// The events that are not lost, but that a finding keeps from being reported.
    std::int64_t heldBack = 0;
    std::int64_t rejected = 0;

    /// In whole sentences.
    std::string describe() const;
};

/// The first two lines that a user reads.
struct Verdict {
    std::string trouble;
    std::string cost;

    bool operator==(const Verdict&) const = default;
};

/// `wrongWindows` is how many windows lack a lost event.
Verdict verdictOf(const RunCopy& run, const Diagnosis& diagnosis, std::int64_t wrongWindows);

/// None if it was cancelled.
std::optional<Cost> costOf(const RunCopy& run, const Diagnosis& diagnosis, const Progress& progress = {});

} // namespace tidemark
