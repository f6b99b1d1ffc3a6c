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

Duration withMargin(Duration least) {
    const Duration wanted = least + least / 10;
    const auto firstOf = [&](Duration unit, std::initializer_list<int> counts) {
        const auto* count = std::ranges::find_if(counts, [&](int each) { return each * unit >= wanted; });
        return count == counts.end() ? Duration::max() : *count * unit;
    };
    const Duration round = std::min(
        {firstOf(kMillisecond, {0, 10, 20, 50, 100, 200, 300, 500}),
         firstOf(kSecond, {1, 2, 3, 5, 10, 15, 20, 30, 45, 90}), firstOf(kMinute, {1, 2, 3, 5, 10, 15, 20, 30, 45, 90}),
         firstOf(kHour, {1, 2, 3, 4, 6, 8, 12, 18, 36}), firstOf(kDay, {1, 2, 3, 5, 7, 10, 14, 30})});
    return round == Duration::max() ? withTwoDigitsAbove(wanted) : round;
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
