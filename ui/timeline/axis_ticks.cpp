#include "timeline/axis_ticks.h"

#include <cmath>

namespace tidemark {

std::vector<TimeTick> timeTicks(const TimeSpan& range, double count, const TimeDisplay& display) {
    const Duration step = roundStep(scaled(range.length(), 1 / std::max(count, 1.0)));
    const Duration pastTick(floorMod(toMicros(plus(range.start, display.shift(range.start))), step.count()));
    std::vector<TimeTick> ticks;
    for (Timestamp time = plus(range.start, pastTick == kZeroDuration ? kZeroDuration : step - pastTick);
         time <= range.end && isFinite(time); time = plus(time, step))
        ticks.push_back({time, QString::fromStdString(display.tick(time, step))});
    return ticks;
}

double roundNumberStep(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least)
            return factor * power;
    }
    return 10 * power;
}

} // namespace tidemark
