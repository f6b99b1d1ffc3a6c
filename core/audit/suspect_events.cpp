#include "audit/suspect_events.h"

namespace tidemark {
namespace {

constexpr std::size_t kMostEvents = 20;

/// How many more events the job counted than the run. None if the output has no counts.
std::optional<double> surplusOf(const Mismatch& mismatch, const std::vector<Measure>& measures) {
    if (measures.empty() || measures.front().aggregate)
        return std::nullopt;
    const double theirs =
        mismatch.rows.empty() ? 0 : measures.front().numberIn(mismatch.rows).value_or(WrittenNumber()).value;
    return theirs - (mismatch.expected ? static_cast<double>(mismatch.expected->count) : 0);
}

} // namespace

std::int64_t findSuspectEvents(const RunCopy& run, const std::vector<Measure>& measures,
                               std::vector<Mismatch>& mismatches) {
    absl::flat_hash_map<std::string, std::vector<std::pair<Timestamp, Seq>>> eventsByKey;
    for (const Mismatch& mismatch : mismatches)
        eventsByKey[mismatch.key];
    for (Seq seq = run.journal.firstSeq(); !eventsByKey.empty() && seq <= run.until.seq; ++seq) {
        const Event event = run.journal.event(seq);
        if (const auto events = event.kind == EventKind::Data ? eventsByKey.find(run.journal.names().keyText(event.key))
                                                              : eventsByKey.end();
            events != eventsByKey.end())
            events->second.emplace_back(event.time, seq);
    }
    for (auto& [key, events] : eventsByKey)
        std::ranges::sort(events);
    std::int64_t overfull = 0;
    for (Mismatch& mismatch : mismatches) {
        const auto& events = eventsByKey[mismatch.key];
        std::array<std::vector<Seq>, 2> keptAndLost;
        for (auto event = std::ranges::lower_bound(events, std::pair(mismatch.window.start, Seq{0}));
             event != events.end() && event->first < mismatch.window.end; ++event)
            keptAndLost[isLost(run.log.fate(event->second)) ? 1 : 0].push_back(event->second);
        auto& [kept, lost] = keptAndLost;
        const std::optional<double> surplus = surplusOf(mismatch, measures);
        overfull += surplus > static_cast<double>(lost.size()) && mismatch.expected ? 1 : 0;
        // Another policy would keep the first that were lost, or lose the last that were kept.
        const bool hasMore = surplus ? *surplus > 0 : mismatch.kind != MismatchKind::Missing && !lost.empty();
        std::ranges::sort(lost);
        std::ranges::sort(kept, std::greater());
        mismatch.events = hasMore ? lost : kept;
        const double wanted = surplus ? std::min<double>(std::abs(*surplus), kMostEvents) : kMostEvents;
        mismatch.events.resize(std::min(mismatch.events.size(), static_cast<std::size_t>(wanted)));
    }
    return overfull;
}

} // namespace tidemark
