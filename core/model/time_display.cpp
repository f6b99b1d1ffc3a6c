#include "model/time_display.h"

#include <absl/time/time.h>
#include <fmt/format.h>

#include <array>

namespace tidemark {
namespace {

absl::CivilSecond civilOf(Timestamp shown) {
    return absl::CivilSecond(1970) + floorDiv(toMicros(shown), kSecond.count());
}

std::string dateOf(const absl::CivilSecond& civil) {
    return fmt::format("{:04}-{:02}-{:02}", civil.year(), civil.month(), civil.day());
}

std::string fractionOf(std::int64_t micros) {
    return micros % 1000 == 0 ? fmt::format(".{:03}", micros / 1000) : fmt::format(".{:06}", micros);
}

std::string stopwatch(Duration since) {
    const std::int64_t micros = std::abs(std::max(since, -Duration::max()).count());
    const std::int64_t seconds = micros / kSecond.count();
    std::string text = since < kZeroDuration ? "−" : "";
    if (seconds >= 3600)
        text += fmt::format("{}:{:02}", seconds / 3600, seconds / 60 % 60);
    else
        text += std::to_string(seconds / 60);
    return text + fmt::format(":{:02}", seconds % 60) + fractionOf(micros % kSecond.count());
}

/// The time of day, after the date if there is one.
std::string_view timeOfDay(std::string_view text) {
    return text.substr(text.find(' ') + 1);
}

} // namespace

Duration TimeDisplay::shift(Timestamp time) const {
    if (base == TimeBase::Relative)
        return elapsed(origin, Timestamp());
    static const absl::TimeZone local = absl::LocalTimeZone();
    return base == TimeBase::Local ? local.At(absl::FromUnixMicros(toMicros(time))).offset * kSecond : kZeroDuration;
}

std::string TimeDisplay::exact(Timestamp time) const {
    if (!isFinite(time))
        return time == kMinusInfinity ? "−∞" : "+∞";
    if (base == TimeBase::Relative)
        return stopwatch(elapsed(origin, time));
    if (base == TimeBase::Seconds)
        return fmt::format("{}{}s", time < Timestamp() ? "−" : "", std::abs(toSeconds(elapsed(Timestamp(), time))));
    const Timestamp shown = plus(time, shift(time));
    const absl::CivilSecond civil = civilOf(shown);
    const bool isFirstDay = absl::CivilDay(civil) == absl::CivilDay(civilOf(plus(origin, shift(origin))));
    return fmt::format("{}{:02}:{:02}:{:02}{}", isFirstDay ? "" : dateOf(civil) + " ", civil.hour(), civil.minute(),
                       civil.second(), fractionOf(floorMod(toMicros(shown), kSecond.count())));
}

std::string TimeDisplay::brief(Timestamp time) const {
    const std::string text = exact(time);
    return text.ends_with(".000") ? text.substr(0, text.size() - 4) : text;
}

std::string TimeDisplay::span(const TimeSpan& span) const {
    const std::string start = brief(span.start);
    const std::string end = brief(span.end);
    const bool isSameDate = start.substr(0, start.find(' ')) == end.substr(0, end.find(' '));
    return fmt::format("{} – {}", start, isSameDate ? timeOfDay(end) : end);
}

std::string TimeDisplay::tick(Timestamp time, Duration step) const {
    std::string text = step < kSecond ? exact(time) : brief(time);
    if (base == TimeBase::Relative || base == TimeBase::Seconds || !isFinite(time))
        return text;
    const Timestamp shown = plus(time, shift(time));
    if (step >= kDay || (step >= kHour && floorMod(toMicros(shown), kDay.count()) == 0))
        return dateOf(civilOf(shown));
    const std::string_view clock = timeOfDay(text);
    return std::string(step >= kMinute ? clock.substr(0, 5) : clock);
}

Duration roundStep(Duration least) {
    for (const Duration unit : {Duration(1), kMillisecond}) {
        for (const int count : {1, 2, 5, 10, 20, 50, 100, 200, 500}) {
            if (count * unit >= least)
                return count * unit;
        }
    }
    for (const Duration unit : {kSecond, kMinute}) {
        for (const int count : {1, 2, 5, 10, 15, 30}) {
            if (count * unit >= least)
                return count * unit;
        }
    }
    for (const int hours : {1, 2, 3, 6, 12, 24, 48, 168, 336}) {
        if (hours * kHour >= least)
            return hours * kHour;
    }
    Duration step = 30 * kDay;
    while (step < least && step < Duration::max() / 2)
        step *= 2;
    return step;
}

} // namespace tidemark
