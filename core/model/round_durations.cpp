#include "model/round_durations.h"

#include <algorithm>

namespace tidemark {
namespace {

const std::vector<Duration>& roundDurations() {
    static const std::vector<Duration> kAll = [] {
        std::vector<Duration> all;
        const auto add = [&all](Duration unit, std::initializer_list<int> counts) {
            for (const int count : counts)
                all.push_back(count * unit);
        };
        for (const Duration unit : {Duration(1), kMillisecond})
            add(unit, {1, 2, 5, 10, 20, 50, 100, 200, 500});
        for (const Duration unit : {kSecond, kMinute})
            add(unit, {1, 2, 5, 10, 30});
        add(kHour, {1, 2, 6, 12});
        add(kDay, {1, 2, 5, 10, 30, 100, 200, 500, 1000, 2000, 5000, 10'000});
        return all;
    }();
    return kAll;
}

} // namespace

Duration roundDurationAbove(Duration span) {
    const std::vector<Duration>& all = roundDurations();
    return *std::ranges::lower_bound(all, std::min(span, all.back()));
}

Duration roundDurationBelow(Duration span) {
    const std::vector<Duration>& all = roundDurations();
    return *std::prev(std::ranges::upper_bound(all, std::max(span, all.front())));
}

Duration withTwoDigitsAbove(Duration span) {
    constexpr std::int64_t kMostUnits = 99;
    for (const Duration unit : {kMillisecond, 10 * kMillisecond, 100 * kMillisecond, kSecond, kMinute, kHour, kDay,
                                10 * kDay, 100 * kDay, 1000 * kDay}) {
        if (span <= kMostUnits * unit)
            return (span + unit - Duration(1)) / unit * unit;
    }
    return span;
}

std::vector<Duration> sliderStops(Duration reach) {
    constexpr int kFinestShare = 200;
    constexpr int kStepsPerValue = 5;
    const Duration end = roundDurationAbove(reach);
    std::vector<Duration> stops{kZeroDuration};
    while (stops.back() < end) {
        const Duration step = roundDurationBelow(std::max(end / kFinestShare, stops.back() / kStepsPerValue));
        stops.push_back(std::min(end, (stops.back() / step + 1) * step));
    }
    return stops;
}

} // namespace tidemark
