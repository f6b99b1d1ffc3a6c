#pragma once

#include "audit/lineup.h"

namespace tidemark {

/// An offset from UTC that clocks somewhere have.
struct Zone {
    Duration offset{};
    /// An IANA zone that has it.
    std::string name;

    /// Such as `UTC+5:30`.
    std::string label() const;
};

/// Whose times are local ones that were taken for UTC.
enum class LocalTimes { OfOutput, OfInput };

/// The zone that would line most of the run's windows up with the job's. None if no zone does better than UTC.
std::optional<Zone> likelyZone(const RunCopy& run, const Lineup& lineup, LocalTimes side);

} // namespace tidemark
