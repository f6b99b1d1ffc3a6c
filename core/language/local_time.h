#pragma once

#include "language/value.h"

#include <absl/time/time.h>

// A *local time* is what the clocks of a zone show, counted in milliseconds as if it were UTC.

namespace tidemark {

Millis localTimeOf(Millis instant, const absl::TimeZone& zone);
/// As Java does it: of an hour that comes twice this takes the first, and a skipped time moves on by the gap.
Millis instantOf(Millis localTime, const absl::TimeZone& zone);
/// The watermark at which Flink's timer for a local time is due. Of an hour that comes twice this takes the second.
Millis timerInstantOf(Millis localTime, const absl::TimeZone& zone);

/// The latest local time whose timer is due at this watermark.
Millis lastLocalTimeDueBy(Millis watermark, const absl::TimeZone& zone);

} // namespace tidemark
