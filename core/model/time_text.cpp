#include "model/time_text.h"

#include <absl/time/civil_time.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace tidemark {
namespace {

struct Unit {
    std::string_view name;
    Duration length;
};

constexpr std::array kUnits{Unit{"d", kDay},    Unit{"h", kHour},         Unit{"m", kMinute},
                            Unit{"s", kSecond}, Unit{"ms", kMillisecond}, Unit{"us", Duration(1)}};

/// Other names, among them those that `describeDuration` writes.
constexpr std::array kOtherUnits{Unit{"w", 7 * kDay}, Unit{"days", kDay}, Unit{"min", kMinute},
                                 Unit{"µs", Duration(1)}};

const Unit* unitNamed(std::string_view name) {
    for (const std::span<const Unit> units : {std::span<const Unit>(kUnits), std::span<const Unit>(kOtherUnits)}) {
        if (const auto unit = std::ranges::find(units, name, &Unit::name); unit != units.end())
            return &*unit;
    }
    return nullptr;
}

std::string_view takeWhile(std::string_view& text, std::string_view allowed) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
    text.remove_prefix(taken.size());
    return taken;
}

/// `whole.fraction` units in microseconds, floored. False on overflow.
bool scale(std::string_view whole, std::string_view fraction, std::int64_t unit, std::int64_t& micros) {
    std::int64_t count = 0;
    for (const char digit : whole) {
        if (__builtin_mul_overflow(count, 10, &count) || __builtin_add_overflow(count, digit - '0', &count))
            return false;
    }
    std::int64_t part = 0;
    for (auto digit = fraction.rbegin(); digit != fraction.rend(); ++digit)
        part = (part + (*digit - '0') * unit) / 10;
    return !__builtin_mul_overflow(count, unit, &micros) && !__builtin_add_overflow(micros, part, &micros);
}

/// `value` / `unit` as an exact decimal; `unit` is 1, 1,000 or 1,000,000.
std::string decimal(std::int64_t value, std::uint64_t unit) {
    const auto bits = static_cast<std::uint64_t>(value);
    const std::uint64_t size = value < 0 ? 0 - bits : bits;
    std::string text = fmt::format("{}{}", value < 0 ? "-" : "", size / unit);
    if (size % unit != 0) {
        text += fmt::format(".{:06}", size % unit * (1'000'000 / unit));
        text.erase(text.find_last_not_of('0') + 1);
    }
    return text;
}

} // namespace

Expected<Duration> parseDuration(std::string_view text) {
    constexpr std::string_view kDigits = "0123456789";
    std::string_view rest = text;
    takeWhile(rest, " ");
    const bool negative = rest.starts_with('-');
    rest.remove_prefix(negative ? 1 : 0);
    if (rest == "0")
        return kZeroDuration;
    std::int64_t total = 0;
    do {
        const std::string_view whole = takeWhile(rest, kDigits);
        std::string_view fraction;
        if (rest.starts_with('.')) {
            rest.remove_prefix(1);
            fraction = takeWhile(rest, kDigits);
        }
        takeWhile(rest, " ");
        const Unit* unit = unitNamed(takeWhile(rest, "adhimnsuwyµ"));
        if ((whole.empty() && fraction.empty()) || unit == nullptr)
            return failure("\"{}\" is not a duration: write a number and a unit (us, ms, s, m, h, d, w), such as 1.5s",
                           text);
        std::int64_t micros = 0;
        if (!scale(whole, fraction, unit->length.count(), micros) || __builtin_add_overflow(total, micros, &total))
            return failure("\"{}\" is too long: the limit is about 292,000 years", text);
        takeWhile(rest, " ");
    } while (!rest.empty());
    return Duration(negative ? -total : total);
}

std::string formatDuration(Duration span) {
    if (span == kZeroDuration)
        return "0s";
    for (const Unit& unit : kUnits) {
        if (unit.length > kSecond && span % unit.length == kZeroDuration)
            return fmt::format("{}{}", span / unit.length, unit.name);
        if (unit.length <= kSecond && span / unit.length != 0)
            return decimal(span.count(), static_cast<std::uint64_t>(unit.length.count())).append(unit.name);
    }
    return {};
}

std::string spellDuration(Duration span) {
    if (span < 2 * kMinute || (span < 100 * kMinute && span % kMinute == kZeroDuration))
        return formatDuration(span);
    std::string text;
    for (const Unit& unit : std::span(kUnits).first(3)) {
        if (span >= unit.length)
            text += fmt::format(" {}{}", span / unit.length, unit.name);
        span %= unit.length;
    }
    return (span == kZeroDuration ? text : text + " " + formatDuration(span)).substr(1);
}

std::string describeDuration(Duration span) {
    struct Step {
        double from;
        double unit;
        std::string_view name;
    };
    constexpr double kYear = 365.25 * 86400;
    constexpr std::array kSteps{Step{2 * kYear, kYear, "years"},
                                Step{2 * 86400, 86400, "days"},
                                Step{3597, 3600, "h"},
                                Step{120, 60, "min"},
                                Step{1, 1, "s"},
                                Step{1e-3, 1e-3, "ms"},
                                Step{1e-7, 1e-6, "µs"}};
    const double seconds = toSeconds(span);
    for (const Step& step : kSteps) {
        if (std::abs(seconds) >= step.from) {
            const double amount = seconds / step.unit;
            const double precision = std::abs(amount) < 100 ? 10 : 1;
            return fmt::format("{} {}", std::round(amount * precision) / precision, step.name);
        }
    }
    return "0 s";
}

std::string formatIso(Timestamp time) {
    const absl::CivilSecond civil = absl::CivilSecond(1970) + floorDiv(toMicros(time), kSecond.count());
    const std::int64_t micros = floorMod(toMicros(time), kSecond.count());
    const bool wholeMillis = micros % 1000 == 0;
    return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:0{}}Z", civil.year(), civil.month(), civil.day(),
                       civil.hour(), civil.minute(), civil.second(), wholeMillis ? micros / 1000 : micros,
                       wholeMillis ? 3 : 6);
}

std::string formatMillis(Timestamp time) {
    return decimal(toMicros(time), 1000);
}

} // namespace tidemark
