#include "audit/output_shape.h"

#include <numeric>

namespace tidemark {
namespace {

/// A session of one event lasts just the gap, and none is shorter.
Guesses gapOfOutput(const WindowSettings& window, const std::vector<JobWindow>& sessions) {
    const Duration gap =
        std::ranges::min(sessions, {}, [](const JobWindow& each) { return each.bounds.length(); }).bounds.length();
    return gap > kZeroDuration && gap < Duration::max() && gap != window.gap
               ? Guesses{durationGuess("window.gap", "a gap of", gap)}
               : Guesses();
}

} // namespace

Guesses shapeOfOutput(const RunCopy& run, const Lineup& lineup) {
    const WindowSettings& window = run.policy().window;
    if (lineup.windows().empty())
        return {};
    const TimeSpan first = lineup.windows().front().bounds;
    const bool hasBothBounds = isFinite(first.start) && isFinite(first.end);
    if (window.traits().merges && hasBothBounds)
        return gapOfOutput(window, lineup.windows());
    if (!run.grid || window.step > kZeroDuration || !window.timezone.empty())
        return {};
    const auto edgeOf = [](const TimeSpan& span) { return toMicros(isFinite(span.start) ? span.start : span.end); };
    std::int64_t spacing = 0;
    for (const JobWindow& each : lineup.windows())
        spacing = std::gcd(spacing, edgeOf(each.bounds) - edgeOf(first));
    const bool tumbles = window.slide == window.size;
    const Duration size = hasBothBounds ? first.length() : tumbles && spacing > 0 ? Duration(spacing) : window.size;
    Guesses guesses;
    if (size != window.size && size > kZeroDuration)
        guesses.push_back(durationGuess("window.size", "windows of", size));
    const std::int64_t step = (tumbles && !guesses.empty() ? size : window.slide).count();
    const std::int64_t start = isFinite(first.start) ? edgeOf(first) : edgeOf(first) - size.count();
    const bool startsAtFirstEvent = window.align == Alignment::FirstEvent;
    const std::int64_t origin = startsAtFirstEvent ? toMicros(run.grid->window(0).start) : window.offset.count();
    if (floorMod(start - origin, step) == 0)
        return guesses;
    if (startsAtFirstEvent)
        guesses.push_back({"window.align", "epoch", "windows on round times"});
    if (floorMod(start - window.offset.count(), step) != 0)
        guesses.push_back(durationGuess("window.offset", "offset by", Duration(floorMod(start, step))));
    return guesses;
}

} // namespace tidemark
