#pragma once

#include "analysis/run_copy.h"

namespace tidemark {

/// A value of a field that sets some events apart from the rest.
struct Culprit {
    std::string field;
    std::string value;

    /// Such as `firmware = 2.1`.
    std::string text() const;

    bool operator==(const Culprit&) const = default;
};

struct Blame {
    Culprit culprit;
    /// Those of the odd events that have the value, ascending.
    std::vector<Seq> events;
    /// The share of all events that have it.
    double shareOfStream = 0;
};

/// The value that most of the `odd` events share and that is rare among the rest, by far more than chance could
/// explain. Any field counts, whether or not the scenario uses it. `odd` is ascending.
std::optional<Blame> blame(const RunCopy& run, const std::vector<Seq>& odd, const Progress& progress);

/// Says who lost the events with these times. Empty if none was lost.
std::string describeLossesIn(const RunCopy& run, const TimeSpan& times, const Progress& progress);

} // namespace tidemark
