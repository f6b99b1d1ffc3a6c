#pragma once

#include "model/time_display.h"

#include <QString>

#include <vector>

namespace tidemark {

struct TimeTick {
    Timestamp time;
    QString label;
};

/// At most about `count` ticks at round times.
std::vector<TimeTick> timeTicks(const TimeSpan& range, double count, const TimeDisplay& display);

/// The first of 1, 2, 5, 10 … that is at least `least`.
double roundNumberStep(double least);

} // namespace tidemark
