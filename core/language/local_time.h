#pragma once

#include "language/value.h"

#include <cctz/time_zone.h>

// A *local time* is what the clocks of a zone show, counted in milliseconds as if it were UTC.

namespace tidemark {

Millis localTimeOf(Millis instant, const cctz::time_zone& zone);
/// As Java does it: of an hour that comes twice this takes the first, and a skipped time moves on by the gap.
Millis instantOf(Millis localTime, const cctz::time_zone& zone);
/// The watermark at which Flink's timer for a local time is due. Of an hour that comes twice this takes the second.
Millis timerInstantOf(Millis localTime, const cctz::time_zone& zone);

/// The latest local time whose timer is due at this watermark.
Millis lastLocalTimeDueBy(Millis watermark, const cctz::time_zone& zone);

} // namespace tidemark
