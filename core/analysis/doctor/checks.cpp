#include "analysis/doctor/checks.h"

#include "model/text.h"
#include "model/time_text.h"

namespace tidemark {

std::span<const Kind> allKinds() {
    static constexpr std::array kKinds{Kind{"input_down", checkInputDown, Role::Gap},
                                       Kind{"rejected_records", checkRejected, Role::Gap},
                                       Kind{"missing_field", checkMissingFields, Role::Misreading},
                                       Kind{"unused_time_field", checkUnusedTimeField, Role::Misreading},
                                       Kind{"suspect_time_unit", checkTimeUnit, Role::Misreading},
                                       Kind{"zone_mismatch", checkZone, Role::Misreading},
                                       Kind{"read_order", checkReadOrder, Role::Disorder},
                                       Kind{"future_timestamp", checkFutureTimestamp, Role::Watermark},
                                       Kind{"bad_timestamp", checkBadTimestamp, Role::Disorder},
                                       Kind{"idle_overtook_data", checkIdleOvertook, Role::Watermark},
                                       Kind{"empty_subtask", checkEmptySubtask, Role::Watermark},
                                       Kind{"blocking_partition", checkBlockingPartition, Role::Watermark},
                                       Kind{"slow_results", checkSlowResults, Role::Watermark},
                                       Kind{"late_group", checkLateGroups, Role::Group},
                                       Kind{"dropped_events", checkDropped, Role::Losses},
                                       Kind{"stalled_watermark", checkStalled, Role::Stall},
                                       Kind{"join_input_missing", checkJoinInputs, Role::Gap},
                                       Kind{"unmatched_rows", checkUnmatchedRows, Role::Gap}};
    return kKinds;
}

std::vector<Suspicion> suspect(const Kind& kind, const RunCopy& run, const Progress& progress) {
    // Without records, only the first check has anything to look at.
    if ((run.until.seq < run.journal.firstSeq() && &kind != allKinds().data()) || !progress(0))
        return {};
    std::vector<Suspicion> found = kind.check(run, progress);
    for (Suspicion& suspicion : found)
        suspicion.code = kind.code;
    return found;
}

Suspicion findingAt(const RunCopy& run, Seq seq, std::string title, std::string text) {
    const Event& event = run.journal.event(seq);
    return {{.title = std::move(title),
             .text = std::move(text),
             .target = EventRef{seq},
             .time = isEvent(event) ? event.time : kMinusInfinity,
             .delay = isEvent(event) ? elapsed(event.time, event.arrival) : kZeroDuration}};
}

void describeEvents(const RunCopy& run, const std::vector<Seq>& events, Finding& finding) {
    std::vector<Duration> delays;
    for (std::size_t index = 0; index < events.size(); index += events.size() / 500 + 1) {
        const Event event = run.journal.event(events[index]);
        delays.push_back(elapsed(event.time, event.arrival));
    }
    std::ranges::sort(delays);
    finding.size = std::ssize(events);
    finding.during = {run.journal.event(events.front()).arrival, run.journal.event(events.back()).arrival};
    finding.delay = delays[delays.size() / 2];
}

std::string fromTo(const RunCopy& run, const TimeSpan& times) {
    const auto shown = [&](Timestamp time) {
        return run.times.brief(times.length() > kMinute ? Timestamp(std::chrono::floor<std::chrono::seconds>(time))
                                                        : time);
    };
    return times.start == times.end ? "at " + shown(times.start)
                                    : fmt::format("from {} to {}", shown(times.start), shown(times.end));
}

std::string shareOf(std::int64_t part, std::int64_t whole, std::string_view noun) {
    return fmt::format("{} of {} {}", formatCount(part), countOf(whole, noun), part == 1 ? "was" : "were");
}

Fix durationFix(std::string_view label, std::string path, Duration value) {
    return {fmt::format("Set {} to {}", label, spellDuration(value)), {{std::move(path), formatDuration(value)}}};
}

} // namespace tidemark
