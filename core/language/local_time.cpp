#include "language/local_time.h"

namespace tidemark {
namespace {

constexpr Millis kMillisPerSecond = 1000;

absl::TimeZone::TimeInfo lookUpLocal(Millis localTime, const absl::TimeZone& zone) {
    return zone.At(absl::CivilSecond(1970) + floorDiv(localTime, kMillisPerSecond));
}

Millis millisOfSecond(absl::Time second) {
    return absl::ToUnixSeconds(second) * kMillisPerSecond;
}

/// These are asked for each row, and a look into a zone is slow.
bool isUtc(const absl::TimeZone& zone) {
    static const absl::TimeZone kUtc = absl::UTCTimeZone();
    return zone == kUtc;
}

} // namespace

Millis localTimeOf(Millis instant, const absl::TimeZone& zone) {
    if (isUtc(zone))
        return instant;
    return instant + zone.At(absl::FromUnixMillis(instant)).offset * kMillisPerSecond;
}

Millis instantOf(Millis localTime, const absl::TimeZone& zone) {
    return millisOfSecond(lookUpLocal(localTime, zone).pre) + floorMod(localTime, kMillisPerSecond);
}

Millis timerInstantOf(Millis localTime, const absl::TimeZone& zone) {
    if (isUtc(zone))
        return localTime;
    const auto found = lookUpLocal(localTime, zone);
    return found.kind == absl::TimeZone::TimeInfo::SKIPPED
               ? millisOfSecond(found.trans)
               : millisOfSecond(found.post) + floorMod(localTime, kMillisPerSecond);
}

Millis lastLocalTimeDueBy(Millis watermark, const absl::TimeZone& zone) {
    const Millis local = localTimeOf(watermark, zone);
    if (timerInstantOf(local, zone) <= watermark)
        return local;
    return localTimeOf(millisOfSecond(lookUpLocal(local, zone).trans), zone) - 1;
}

} // namespace tidemark
