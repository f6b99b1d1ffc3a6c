#include "engine/window_grid.h"

#include <algorithm>
#include <limits>

namespace tidemark {
namespace {

// Index × step can exceed 64 bits near the ends of time.
using Wide = __int128_t;

std::int64_t saturated(Wide value, std::int64_t margin = 0) {
    using Limits = std::numeric_limits<std::int64_t>;
    return static_cast<std::int64_t>(std::clamp<Wide>(value, Limits::min() + margin, Limits::max() - margin));
}

} // namespace

WindowGrid::WindowGrid(const WindowSettings& settings, Timestamp firstEvent)
    : m_shape(settings.traits().grid),
      m_origin(settings.align == Alignment::FirstEvent ? toMicros(firstEvent) : settings.offset.count()),
      m_hasFirstWindow(settings.align == Alignment::FirstEvent) {
    if (absl::TimeZone zone; !settings.timezone.empty() && absl::LoadTimeZone(settings.timezone, &zone))
        m_zone = zone;
}

TimeSpan WindowGrid::window(std::int64_t index) const {
    return {startOf(index), endOf(index)};
}

Timestamp WindowGrid::startOf(std::int64_t index) const {
    const std::int64_t sharing = m_shape.windowsPerStart;
    return boundary(sharing == 1 ? index : saturated(Wide{index} - floorMod(index, sharing)), kZeroDuration);
}

std::int64_t WindowGrid::lastStartingBy(Timestamp time) const {
    const std::int64_t index = lastBoundaryBy(time, kZeroDuration);
    const std::int64_t sharing = m_shape.windowsPerStart;
    return sharing == 1 ? index : saturated(Wide{index} - floorMod(index, sharing) + sharing - 1, 2);
}

WindowGrid::Range WindowGrid::windowsAt(Timestamp time) const {
    const std::int64_t last = lastStartingBy(time);
    const bool tumbles = m_shape.firstLength == m_shape.step && m_shape.windowsPerStart == 1;
    const std::int64_t first = tumbles ? last : lastBoundaryBy(time, m_shape.firstLength) + 1;
    return {m_hasFirstWindow ? std::max<std::int64_t>(first, 0) : first, last};
}

TimeSpan WindowGrid::sliceOf(const Range& range) const {
    const bool isFirst = m_hasFirstWindow && range.first == 0;
    return {std::max(startOf(range.last), isFirst ? kMinusInfinity : endOf(range.first - 1)),
            std::min(startOf(range.last + 1), endOf(range.first))};
}

Timestamp WindowGrid::boundary(std::int64_t index, Duration extra) const {
    const Timestamp time = fromMicros(saturated(Wide{index} * m_shape.step.count() + m_origin + extra.count()));
    if (!m_zone || !isFinite(time))
        return time;
    const std::int64_t seconds = floorDiv(toMicros(time), kSecond.count());
    const absl::CivilSecond local = absl::CivilSecond(1970) + seconds;
    // A midnight that the clocks skip becomes the instant of the change; a repeated one is taken the first time.
    const std::int64_t utcSeconds = absl::ToUnixSeconds(absl::FromCivil(local, *m_zone));
    return plus(time, (utcSeconds - seconds) * kSecond);
}

std::int64_t WindowGrid::lastBoundaryBy(Timestamp time, Duration extra) const {
    const Wide distance = Wide{toMicros(time)} - m_origin - extra.count();
    // Dividing 128 bits is slow, and nearly never needed.
    const auto narrow = static_cast<std::int64_t>(distance);
    const Wide quotient = narrow == distance ? narrow / m_shape.step.count() : distance / m_shape.step.count();
    std::int64_t index = saturated(quotient - (quotient * m_shape.step.count() > distance ? 1 : 0), 2);
    if (m_zone && isFinite(time)) {
        // Local time is within a day of UTC, so the guess is at most a step or two off.
        while (boundary(index, extra) > time)
            --index;
        while (boundary(index + 1, extra) <= time)
            ++index;
    }
    return index;
}

} // namespace tidemark
