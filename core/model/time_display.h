#pragma once

#include "model/time.h"

#include <string>

namespace tidemark {

/// `Seconds` counts from the epoch, as in `4.5s`. It suits made-up streams, whose times are small numbers.
enum class TimeBase { Utc, Local, Relative, Seconds };

/// Writes times for people to read, as short as is unambiguous.
struct TimeDisplay {
    TimeBase base = TimeBase::Utc;
    /// The start of the run. Relative times count from here, and other days than this one show their date.
    Timestamp origin;

    /// `12:00:28.600`
    std::string exact(Timestamp time) const;
    /// The same, without a fraction of zero.
    std::string brief(Timestamp time) const;
    /// `12:00:05 – 12:00:10`
    std::string span(const TimeSpan& span) const;
    /// For an axis whose ticks are `step` apart.
    std::string tick(Timestamp time, Duration step) const;
    /// What to add to a time near `time` to get the one shown.
    Duration shift(Timestamp time) const;

    bool operator==(const TimeDisplay&) const = default;
};

/// The first of 1, 2, 5, 10 … ms, then of the usual steps of a clock, that is at least `least`.
Duration roundStep(Duration least);

} // namespace tidemark
