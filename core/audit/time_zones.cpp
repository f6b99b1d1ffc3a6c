#include "audit/time_zones.h"

#include <fmt/format.h>

namespace tidemark {
namespace {

/// The nearest to UTC first.
std::vector<Zone> zonesInUse() {
    std::vector<Zone> zones;
    for (int hours = -12; hours <= 14; ++hours) {
        if (hours != 0)
            zones.push_back({hours * kHour, fmt::format("Etc/GMT{:+}", -hours)});
    }
    // A zone with summer time is listed for each of its offsets that no other has.
    for (const auto& [minutes, name] : {std::pair(-570, "Pacific/Marquesas"),
                                        {-210, "America/St_Johns"},
                                        {-150, "America/St_Johns"},
                                        {210, "Asia/Tehran"},
                                        {270, "Asia/Kabul"},
                                        {330, "Asia/Kolkata"},
                                        {345, "Asia/Kathmandu"},
                                        {390, "Asia/Yangon"},
                                        {525, "Australia/Eucla"},
                                        {570, "Australia/Darwin"},
                                        {630, "Australia/Adelaide"},
                                        {765, "Pacific/Chatham"},
                                        {825, "Pacific/Chatham"}})
        zones.push_back({minutes * kMinute, name});
    std::ranges::stable_sort(zones, {}, [](const Zone& zone) { return std::chrono::abs(zone.offset); });
    return zones;
}

/// How much later the job's first window is than the run's.
Duration shiftOfFirstWindow(const RunCopy& run, const ResultSet& results, const Lineup& lineup) {
    Timestamp theirs = kPlusInfinity;
    Timestamp ours = kPlusInfinity;
    for (const JobWindow& window : lineup.windows())
        theirs = std::min(theirs, window.spanning(run.windowLength()).start);
    for (const WindowResult& result : results.all())
        ours = std::min(ours, result.window.start);
    return isFinite(ours) && isFinite(theirs) ? elapsed(ours, theirs) : kZeroDuration;
}

} // namespace

std::string Zone::label() const {
    const std::int64_t minutes = std::chrono::abs(offset) / kMinute;
    return fmt::format("UTC{}{}{}", offset < kZeroDuration ? '-' : '+', minutes / 60,
                       minutes % 60 == 0 ? "" : fmt::format(":{}", minutes % 60));
}

std::optional<Zone> likelyZone(const RunCopy& run, const Lineup& lineup, LocalTimes side) {
    const ResultSet results(run.log, run.counts.fired);
    const auto shiftOf = [side](const Zone& zone) { return side == LocalTimes::OfOutput ? zone.offset : -zone.offset; };
    const std::vector<Zone> zones = zonesInUse();
    std::optional<Zone> best;
    Lineup::Sample toBeat = lineup.sample(run, results);
    for (const Zone& zone : zones) {
        if (const Lineup::Sample sample = lineup.sample(run, results, shiftOf(zone)); sample > toBeat)
            std::tie(best, toBeat) = std::pair(zone, sample);
    }
    if (toBeat.shared > 0)
        return best;
    // The job's windows have another shape too, so only their beginning can tell.
    const auto near =
        std::ranges::find_if(zones, [&, shift = shiftOfFirstWindow(run, results, lineup)](const Zone& zone) {
            return std::chrono::abs(shiftOf(zone) - shift) < 15 * kMinute / 2;
        });
    return near != zones.end() ? std::optional(*near) : std::nullopt;
}

} // namespace tidemark
