#include "analysis/doctor/checks.h"
#include "model/time_text.h"

namespace tidemark {

Finding findingAt(const RunCopy& run, Seq seq, std::string title, std::string text) {
    const Event& event = run.journal.event(seq);
    return {.title = std::move(title),
            .text = std::move(text),
            .target = EventRef{seq},
            .time = isEvent(event) ? event.time : kMinusInfinity};
}

Fix durationFix(std::string_view label, std::string path, Duration value) {
    return {fmt::format("Set {} to {}", label, formatDuration(value)), {{std::move(path), formatDuration(value)}}};
}

std::optional<std::vector<Finding>> diagnose(const RunCopy& run, const Progress& progress) {
    static const std::vector<std::pair<const char*, Check*>> kChecks{{"rejected_records", checkRejected},
                                                                     {"unused_time_field", checkUnusedTimeField},
                                                                     {"suspect_time_unit", checkTimeUnit},
                                                                     {"zone_mismatch", checkZone},
                                                                     {"future_timestamp", checkFutureTimestamp},
                                                                     {"idle_overtook_data", checkIdleOvertook},
                                                                     {"blocking_partition", checkBlockingPartition},
                                                                     {"dropped_events", checkDropped},
                                                                     {"stalled_watermark", checkStalled},
                                                                     {"join_input_missing", checkJoinInputs}};
    std::vector<Finding> findings;
    if (run.until.seq < run.journal.firstSeq())
        return findings;
    const Progress goesOn = progress ? progress : [](double) { return true; };
    for (const auto& [code, check] : kChecks) {
        std::optional<Finding> finding = check(run, goesOn);
        if (!goesOn(0))
            return std::nullopt;
        if (finding)
            findings.emplace_back(std::move(*finding)).code = code;
    }
    return findings;
}

} // namespace tidemark
