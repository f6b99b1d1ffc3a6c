#include "audit/likely_waits.h"

#include "model/decode_plan.h"

#include <map>

namespace tidemark {
namespace {

/// For each lost event of one window, the wait that would have kept it, and what it would have added.
using WindowLosses = std::vector<std::pair<Duration, double>>;

std::map<std::pair<KeyId, TimeSpan>, WindowLosses> lossesByWindow(const RunCopy& run, const Measure& measure) {
    const std::size_t column =
        measure.aggregate ? ValueColumns(run.policy()).indexOf(run.policy().aggregates[*measure.aggregate]) : 0;
    std::map<std::pair<KeyId, TimeSpan>, WindowLosses> losses;
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        const Cell cell = measure.aggregate ? run.journal.cells(seq)[column] : Cell::ofNumber(1);
        for (const TimeSpan& window : run.windowsThatRefused(seq))
            losses[{run.journal.event(seq).key, window}].emplace_back(
                millisecondAbove(elapsed(run.rules.closingOf(window), run.log.whyLost(seq).watermark)),
                cell.isNumber() ? cell.number() : 0);
    });
    return losses;
}

/// `changes` says, for each wait, by how much the number of votes changes there.
void addVotes(WindowLosses& events, double total, const WrittenNumber& wanted,
              std::map<Duration, std::int64_t>& changes) {
    std::ranges::sort(events);
    changes[kZeroDuration] += wanted.is(total) ? 1 : 0;
    for (const auto& [wait, amount] : events) {
        changes[wait] -= wanted.is(total) ? 1 : 0;
        changes[wait] += wanted.is(total += amount) ? 1 : 0;
    }
}

} // namespace

std::vector<Duration> turningPoints(const RunCopy& run) {
    std::vector<Duration> waits{kZeroDuration};
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        if (const LossReason& reason = run.log.whyLost(seq); reason.dependsOnWatermark())
            waits.push_back(millisecondAbove(reason.shortfall()));
    });
    std::ranges::sort(waits);
    waits.erase(std::unique(waits.begin(), waits.end()), waits.end());
    return waits;
}

std::optional<Duration> waitByVotes(const RunCopy& run, const Lineup& lineup) {
    const auto adds = [&](const Measure& each) {
        return !each.aggregate || run.policy().aggregates[*each.aggregate].kind == AggregateKind::Sum;
    };
    const auto measure = std::ranges::find_if(lineup.measures(), adds);
    if (measure == lineup.measures().end() || !run.grid)
        return std::nullopt;
    const ResultSet results(run.log, run.counts.fired);
    std::map<Duration, std::int64_t> changes;
    for (auto& [place, events] : lossesByWindow(run, *measure)) {
        const std::optional<std::size_t> theirs =
            lineup.find(run, run.journal.names().keyText(place.first), place.second);
        const WrittenNumber wanted =
            theirs ? measure->numberIn(lineup.windows()[*theirs].resultRows(run.policy())).value_or(WrittenNumber())
                   : WrittenNumber();
        const auto ofKey = results.ofKey(place.first);
        const auto result = std::ranges::lower_bound(ofKey, place.second, {}, &WindowResult::window);
        const Cell kept = result != ofKey.end() && result->window == place.second
                              ? measure->expected(run, run.log.result(result->last))
                              : Cell();
        addVotes(events, kept.isNumber() ? kept.number() : 0, wanted, changes);
    }
    std::pair<std::int64_t, Duration> best{};
    for (std::int64_t votes = 0; const auto& [wait, change] : changes)
        best = (votes += change) > best.first ? std::pair(votes, wait) : best;
    return best.second;
}

} // namespace tidemark
