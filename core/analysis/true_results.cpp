#include "analysis/true_results.h"

#include "history/result_set.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace tidemark {
namespace {

/// No watermark ever comes, so every window stays open and takes all its events.
Policy withoutWatermark(Policy policy) {
    policy.watermark = {.maxOutOfOrderness = Duration::max()};
    policy.trigger = {};
    policy.engine = {};
    return policy;
}

/// Runs only the events that can share a window with a lost one.
std::optional<Engine> runWithNothingDropped(const RunCopy& run, const Progress& progress) {
    std::vector<std::vector<Timestamp>> lostTimes(static_cast<std::size_t>(run.journal.names().keyCount()));
    run.forEach(run.log.lostEvents(), [&](Seq seq) {
        if (run.log.whyLost(seq).refusals > 0)
            lostTimes[run.journal.event(seq).key].push_back(run.journal.event(seq).time);
    });
    for (std::vector<Timestamp>& times : lostTimes)
        std::ranges::sort(times);
    // A local day can be longer than a day.
    const WindowSettings& window = run.policy().window;
    const Duration reach =
        run.grid ? run.windowLength() + (window.timezone.empty() ? kZeroDuration : kDay) : Duration::max();

    Engine engine(withoutWatermark(run.policy()), run.scenario.inputs, run.options);
    DecisionSink nobody;
    for (Seq seq = run.journal.firstSeq(); seq <= run.until.seq; ++seq) {
        if (seq % 8192 == 0 && progress && !progress(static_cast<double>(seq) / static_cast<double>(run.until.seq)))
            return std::nullopt;
        const Event event = run.journal.event(seq);
        if (event.kind != EventKind::Data)
            continue;
        const std::vector<Timestamp>& times = lostTimes[event.key];
        const auto near = std::ranges::lower_bound(times, minus(event.time, reach));
        if (near != times.end() && *near <= plus(event.time, reach))
            engine.take(event, run.journal.cells(seq), nobody);
    }
    return engine;
}

/// What several sessions reported, as one result. An average or a median cannot be had from theirs, so it takes their
/// events again.
class JoinedSessions {
public:
    explicit JoinedSessions(const RunCopy& run) : m_run(run), m_pool(run.policy(), false) {}

    void add(TrueResult& whole, const WindowResult& part) {
        const auto [entry, isNew] = m_wholes.try_emplace(&whole);
        if (isNew)
            entry->second = m_pool.create();
        m_parts.emplace(std::pair(part.key, part.window.start), std::pair(part.last, entry->second));
    }

    void finish() {
        for (Seq seq = m_run.journal.firstSeq(); !m_parts.empty() && seq <= m_run.until.seq; ++seq) {
            if (const Event event = m_run.journal.event(seq);
                event.kind == EventKind::Data && !isLost(m_run.log.fate(seq)))
                take(seq, event);
        }
        for (const auto& [whole, content] : m_wholes) {
            if (whole->truth)
                whole->emitted->values = m_pool.valuesOf(content).values;
            else
                whole->emitted->values.assign(m_run.policy().aggregates.size(), Cell());
        }
    }

private:
    /// A session that has closed may be overlapped by a later one, so the event's is not always the nearest.
    void take(Seq seq, const Event& event) {
        const TimeSpan* nearest = nullptr;
        for (auto part = std::make_reverse_iterator(m_parts.upper_bound({event.key, event.time}));
             part != m_parts.rend() && part->first.first == event.key; ++part) {
            const FiringFacts& firing = m_run.log.firings()[part->second.first];
            if (firing.window.contains(event.time) && firing.openedBy <= seq && seq <= firing.after) {
                m_pool.add(part->second.second, seq, event.time, m_run.journal.cells(seq));
                return;
            }
            if (std::exchange(nearest, &firing.window) != nullptr && firing.window.end <= event.time)
                return;
        }
    }

    const RunCopy& m_run;
    Accumulators m_pool;
    std::map<TrueResult*, AccumulatorId> m_wholes;
    /// By key and start: the session's last firing, and where its events go.
    std::multimap<std::pair<KeyId, Timestamp>, std::pair<FiringId, AccumulatorId>> m_parts;
};

} // namespace

std::optional<double> TrueResult::error(std::size_t aggregate) const {
    if (!truth)
        return std::nullopt;
    if (aggregate >= truth->values.size())
        return static_cast<double>((emitted ? emitted->count : 0) - truth->count);
    const Cell given = emitted ? emitted->values[aggregate] : Cell::ofNumber(0);
    if (!given.isNumber() || !truth->values[aggregate].isNumber())
        return std::nullopt;
    return given.number() - truth->values[aggregate].number();
}

std::optional<TrueResults> TrueResults::of(const RunCopy& run, const Progress& progress) {
    TrueResults results;
    results.m_areSessions = !run.grid;
    if (run.counts.lost() > 0) {
        std::optional<Engine> engine = runWithNothingDropped(run, progress);
        if (!engine)
            return std::nullopt;
        for (KeyId key = 0; key < engine->windows().keys().size(); ++key) {
            for (const WindowId id : engine->windows().windowsOf(key)) {
                Firing whole = engine->peek(id);
                TrueResult& result = results.m_windows.emplace_back(TrueResult{whole.key, whole.window});
                if (whole.window.start > lastStartToReach(run.policy().window, run.journal.latestForgotten()))
                    result.truth = {whole.count, std::move(whole.values)};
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
        for (const TimeSpan& window : run.windowsThatRefused(seq)) {
            TrueResult* result = findToChange(run.journal.event(seq).key, window);
            ensure(result != nullptr, "with nothing dropped, every lost event has its window");
            result->firstLost = result->lost++ == 0 ? seq : result->firstLost;
        }
    });
}

void TrueResults::addEmitted(const RunCopy& run) {
    std::vector<FiringId> firings;
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        if (ownerOf(run.log.firings()[id].key, run.log.firings()[id].window) != nullptr)
            firings.push_back(id);
    }
    const ResultSet results(run.log, firings);
    JoinedSessions joined(run);
    const WindowResult* previous = nullptr;
    for (const WindowResult& result : results.all()) {
        TrueResult& whole = *ownerOf(result.key, result.window);
        if (!whole.emitted) {
            whole.emitted = run.log.result(result.last);
            previous = &result;
            continue;
        }
        whole.emitted->count += run.log.result(result.last).count;
        if (previous != nullptr)
            joined.add(whole, *std::exchange(previous, nullptr));
        joined.add(whole, result);
    }
    joined.finish();
}

/// A session that began among forgotten records reaches back beyond the bounds that the retained ones give.
TrueResult* TrueResults::ownerOf(KeyId key, const TimeSpan& window) {
    return findToChange(key, m_areSessions ? TimeSpan{minus(window.end, Duration(1)), window.end} : window);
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
    const auto candidate =
        std::ranges::lower_bound(own, window.end, {}, [](const TrueResult& result) { return result.window.end; });
    if (candidate == own.end())
        return nullptr;
    return candidate->window == window || (m_areSessions && candidate->window.start <= window.start) ? &*candidate
                                                                                                     : nullptr;
}

const std::vector<std::size_t>& TrueResults::worstFirst(std::size_t aggregate) const {
    return m_rankings[std::min(aggregate, m_rankings.size() - 1)];
}

} // namespace tidemark
