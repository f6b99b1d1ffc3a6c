#include "analysis/comparison.h"

#include "history/result_set.h"
#include "model/text.h"
#include "model/time_text.h"

#include <algorithm>

namespace tidemark {
namespace {

std::string summarise(const Comparison& comparison, const RunCopy& a, const RunCopy& b) {
    std::string text = fmt::format("{} changed fate: A loses {}, B {}. {} changed.",
                                   countOf(std::ssize(comparison.events), "event"), formatCount(a.counts.lost()),
                                   formatCount(b.counts.lost()), countOf(std::ssize(comparison.results), "result"));
    const auto lag = [](Duration later) {
        return later == kZeroDuration
                   ? "at the same time"
                   : describeDuration(std::chrono::abs(later)) + (later > kZeroDuration ? " later" : " sooner");
    };
    if (comparison.firstLater != kZeroDuration || comparison.lastLater != kZeroDuration)
        text += fmt::format(" On average, B's first results come {}, and its last {}.", lag(comparison.firstLater),
                            lag(comparison.lastLater));
    return text;
}

} // namespace

std::optional<Comparison> compareRuns(const RunCopy& a, const RunCopy& b, const Progress& progress) {
    const auto isCancelled = [&](double share) { return progress && !progress(share); };
    Comparison comparison;
    for (Seq seq = std::max(a.journal.firstSeq(), b.journal.firstSeq()); seq <= std::min(a.until.seq, b.until.seq);
         ++seq) {
        if (a.log.fate(seq) != b.log.fate(seq))
            comparison.events.push_back({seq, a.log.fate(seq), b.log.fate(seq)});
    }
    if (isCancelled(0.2))
        return std::nullopt;
    const ResultSet ofA(a.log, a.counts.fired);
    const ResultSet ofB(b.log, b.counts.fired);
    if (isCancelled(0.6))
        return std::nullopt;

    // Whole numbers, which add up exactly.
    __extension__ using WideSum = __int128;
    WideSum firstLater = 0;
    WideSum lastLater = 0;
    const auto lastOf = [](const WindowResult* result) {
        return result != nullptr ? std::optional(result->last) : std::nullopt;
    };
    for (const ResultPair& pair : diff({ofA, a.log, a.journal.names(), a.policy().aggregates},
                                       {ofB, b.log, b.journal.names(), b.policy().aggregates})) {
        if (!pair.isSame)
            comparison.results.push_back({lastOf(pair.a), lastOf(pair.b)});
        if (pair.a == nullptr || pair.b == nullptr)
            continue;
        ++comparison.sharedWindows;
        firstLater += elapsed(a.log.firings()[pair.a->first].at, b.log.firings()[pair.b->first].at).count();
        lastLater += elapsed(a.log.firings()[pair.a->last].at, b.log.firings()[pair.b->last].at).count();
    }
    std::ranges::sort(comparison.results, {}, [&](const ResultChange& change) {
        return std::tuple(change.b ? b.log.firings()[*change.b].at : a.log.firings()[*change.a].at, change.b, change.a);
    });
    const std::int64_t shared = std::max<std::int64_t>(comparison.sharedWindows, 1);
    comparison.firstLater = Duration(static_cast<std::int64_t>(firstLater / shared));
    comparison.lastLater = Duration(static_cast<std::int64_t>(lastLater / shared));
    comparison.summary = summarise(comparison, a, b);
    return comparison;
}

} // namespace tidemark
