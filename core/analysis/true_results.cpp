#include "analysis/true_results.h"

#include <algorithm>
#include <numeric>

namespace tidemark {
namespace {

/// No watermark ever comes, so every window stays open and takes all its events.
Policy withoutWatermark(Policy policy) {
    policy.watermark = {.maxOutOfOrderness = Duration::max()};
    policy.trigger = {};
    return policy;
}

/// Runs only the events that can share a window with a lost one.
std::optional<Engine> runWithNothingDropped(const RunCopy& run, const Progress& progress) {
    std::vector<std::vector<Timestamp>> lostTimes(static_cast<std::size_t>(run.journal.names().keyCount()));
    run.forEach(run.log.lostEvents(),
                [&](Seq seq) { lostTimes[run.journal.event(seq).key].push_back(run.journal.event(seq).time); });
    for (std::vector<Timestamp>& times : lostTimes)
        std::ranges::sort(times);
    // A local day can be longer than a day.
    const WindowSettings& window = run.policy().window;
    const Duration reach = run.grid ? window.size + (window.timezone.empty() ? kNoTime : kDay) : Duration::max();

    Engine engine(withoutWatermark(run.policy()), run.scenario.inputs, run.options);
    DecisionSink nobody;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (seq % 8192 == 0 && progress && !progress(static_cast<double>(seq) / static_cast<double>(run.until.seq)))
            return std::nullopt;
        const auto [batch, index] = run.journal.place(seq);
        const Event& event = batch.events[index];
        if (event.kind != EventKind::Data)
            continue;
        const std::vector<Timestamp>& times = lostTimes[event.key];
        const auto near = std::ranges::lower_bound(times, minus(event.time, reach));
        if (near != times.end() && *near <= plus(event.time, reach))
            engine.take(event, batch.cellsOf(index), nobody);
    }
    return engine;
}

} // namespace

std::optional<double> TrueResult::error(std::size_t aggregate) const {
    if (aggregate >= truth.values.size())
        return static_cast<double>((emitted ? emitted->count : 0) - truth.count);
    const Cell given = emitted ? emitted->values[aggregate] : Cell::ofNumber(0);
    if (!given.isNumber() || !truth.values[aggregate].isNumber())
        return std::nullopt;
    return given.number() - truth.values[aggregate].number();
}

std::optional<TrueResults> TrueResults::of(const RunCopy& run, const Progress& progress) {
    TrueResults results;
    results.m_areSessions = !run.grid;
    if (run.counts.lost() > 0) {
        std::optional<Engine> engine = runWithNothingDropped(run, progress);
        if (!engine)
            return std::nullopt;
        for (const KeyState& key : engine->windows().keys()) {
            for (const auto& [place, id] : key.windows) {
                Firing whole = engine->peek(id);
                results.m_windows.push_back(
                    {whole.key, whole.window, std::nullopt, {whole.count, std::move(whole.values)}});
            }
        }
        results.countLosses(run);
        std::erase_if(results.m_windows, [](const TrueResult& result) { return result.lost == 0; });
        results.addEmitted(run);
    }
    results.rank(run.policy().aggregates.size());
    return results;
}

void TrueResults::countLosses(const RunCopy& run) {
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        const Event& event = run.journal.event(seq);
        const Timestamp watermark = run.log.watermarkBefore(seq);
        const WindowGrid::Range range = run.grid ? run.grid->windowsAt(event.time) : WindowGrid::Range{0, 0};
        for (std::int64_t index = range.first; index <= range.last; ++index) {
            const TimeSpan window =
                run.grid ? run.grid->window(index) : TimeSpan{event.time, run.firstWindowEnd(event.time)};
            TrueResult* result = findToChange(event.key, window);
            if (result == nullptr || plus(window.end, run.policy().allowedLateness) > watermark)
                break;
            result->firstLost = result->lost++ == 0 ? seq : result->firstLost;
        }
    });
}

void TrueResults::addEmitted(const RunCopy& run) {
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        const FiringFacts& firing = run.log.firings()[id];
        if (TrueResult* result = findToChange(firing.key, firing.window))
            result->emitted = {firing.count, run.log.values(id)};
    }
}

void TrueResults::rank(std::size_t aggregates) {
    for (std::size_t aggregate = 0; aggregate <= aggregates; ++aggregate) {
        std::vector<std::size_t>& ranking = m_rankings.emplace_back(m_windows.size());
        std::iota(ranking.begin(), ranking.end(), 0);
        std::ranges::stable_sort(ranking, std::greater(), [&](std::size_t index) {
            return std::pair(std::abs(m_windows[index].error(aggregate).value_or(0)), m_windows[index].lost);
        });
    }
}

std::span<const TrueResult> TrueResults::ofKey(KeyId key) const {
    return std::ranges::equal_range(m_windows, key, {}, &TrueResult::key);
}

const TrueResult* TrueResults::find(KeyId key, const TimeSpan& window) const {
    const std::span<const TrueResult> own = ofKey(key);
    const auto after =
        std::ranges::upper_bound(own, window.start, {}, [](const TrueResult& result) { return result.window.start; });
    if (after == own.begin())
        return nullptr;
    const TrueResult& candidate = *std::prev(after);
    return candidate.window == window || (m_areSessions && candidate.window.end >= window.end) ? &candidate : nullptr;
}

const std::vector<std::size_t>& TrueResults::worstFirst(std::size_t aggregate) const {
    return m_rankings[std::min(aggregate, m_rankings.size() - 1)];
}

} // namespace tidemark
