#pragma once

#include "model/time.h"

#include <vector>

namespace tidemark {

/// Of 1ms, 2ms, 5ms … 10s, 30s, 1m … 1h … 1d …, the shortest that is at least `span`, up to 10,000 days.
Duration roundDurationAbove(Duration span);

/// The longest of the same that is at most `span`, down to 1us.
Duration roundDurationBelow(Duration span);

/// The shortest duration of at least `span` that takes two significant digits at most, such as 4.2s, 85m or 7d.
Duration withTwoDigitsAbove(Duration span);

/// A wait that an engineer would type, such as 45s or 90m. It is at least a tenth above `least`, since tomorrow's
/// events may be a little later than today's.
Duration withMargin(Duration least);

/// Round values from zero to about `reach`, ascending. They are closer together near zero, so that one straggler does
/// not squeeze all ordinary delays into a slider's first pixel.
std::vector<Duration> sliderStops(Duration reach);

} // namespace tidemark
