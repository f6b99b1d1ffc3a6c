#include "language/local_time.h"

namespace tidemark {
namespace {

constexpr Millis kMillisPerSecond = 1000;

cctz::time_zone::civil_lookup lookUpLocal(Millis localTime, const cctz::time_zone& zone) {
    return zone.lookup(cctz::civil_second(1970) + floorDiv(localTime, kMillisPerSecond));
}

Millis millisOfSecond(cctz::time_point<cctz::seconds> second) {
    return second.time_since_epoch().count() * kMillisPerSecond;
}

/// These are asked for each row, and a look into a zone is slow.
bool isUtc(const cctz::time_zone& zone) {
    static const cctz::time_zone kUtc = cctz::utc_time_zone();
    return zone == kUtc;
}

} // namespace

Millis localTimeOf(Millis instant, const cctz::time_zone& zone) {
    if (isUtc(zone))
        return instant;
    const cctz::time_point<cctz::seconds> second(cctz::seconds(floorDiv(instant, kMillisPerSecond)));
    return instant + zone.lookup(second).offset * kMillisPerSecond;
}

Millis instantOf(Millis localTime, const cctz::time_zone& zone) {
    return millisOfSecond(lookUpLocal(localTime, zone).pre) + floorMod(localTime, kMillisPerSecond);
}

Millis timerInstantOf(Millis localTime, const cctz::time_zone& zone) {
    if (isUtc(zone))
        return localTime;
    const auto found = lookUpLocal(localTime, zone);
    return found.kind == cctz::time_zone::civil_lookup::SKIPPED
               ? millisOfSecond(found.trans)
               : millisOfSecond(found.post) + floorMod(localTime, kMillisPerSecond);
}

Millis lastLocalTimeDueBy(Millis watermark, const cctz::time_zone& zone) {
    const Millis local = localTimeOf(watermark, zone);
    if (timerInstantOf(local, zone) <= watermark)
        return local;
    return localTimeOf(millisOfSecond(lookUpLocal(local, zone).trans), zone) - 1;
}

} // namespace tidemark
