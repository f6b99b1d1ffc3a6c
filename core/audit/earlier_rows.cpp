#include "audit/earlier_rows.h"

#include <map>
#include <numeric>

namespace tidemark {
namespace {

/// The sessions of one key that stand, from its last row back to the one at hand.
class LaterSessions {
public:
    void add(const TimeSpan& span, std::size_t window) {
        m_byStart.emplace(span.start, Session{span.end, window, m_byStart.size()});
        m_longest = std::max(m_longest, span.length());
    }

    /// Of those that cover the span, the one that was written next.
    std::optional<std::size_t> covering(const TimeSpan& span) const {
        const Session* next = nullptr;
        for (auto each = m_byStart.lower_bound(minus(span.end, m_longest));
             each != m_byStart.end() && each->first <= span.start; ++each) {
            if (each->second.end >= span.end && (next == nullptr || each->second.turn > next->turn))
                next = &each->second;
        }
        return next != nullptr ? std::optional(next->window) : std::nullopt;
    }

private:
    struct Session {
        Timestamp end;
        std::size_t window;
        std::size_t turn;
    };

    std::multimap<Timestamp, Session> m_byStart;
    Duration m_longest{};
};

} // namespace

EarlierRows::EarlierRows(const RunCopy& run, const Lineup& lineup,
                         const std::vector<std::optional<TimeSpan>>& spansInRun)
    : m_run(run), m_lineup(lineup), m_isDiscarding(run.policy().trigger.accumulation == Accumulation::Discarding) {
    if (run.policy().window.traits().merges)
        mergeSessions(spansInRun);
    std::ranges::copy_if(lineup.measures(), std::back_inserter(m_measures), [&](const Measure& measure) {
        return lineup.output().isOfTidemark || (m_isDiscarding && measure.combination == Combination::None);
    });
    if (m_measures.empty())
        return;
    m_firings.resize(lineup.windows().size());
    for (FiringId id = run.log.firstFiring(); id < run.counts.fired; ++id) {
        const FiringFacts& firing = run.log.firings()[id];
        if (const auto window = lineup.findExactly(run.journal.names().keyText(firing.key), firing.window))
            m_firings[*window].push_back(id);
    }
}

void EarlierRows::mergeSessions(const std::vector<std::optional<TimeSpan>>& spansInRun) {
    const std::vector<JobWindow>& windows = m_lineup.windows();
    std::vector<std::size_t> lastFirst(windows.size());
    std::iota(lastFirst.begin(), lastFirst.end(), 0);
    std::ranges::sort(lastFirst, std::greater(), [&](std::size_t index) { return windows[index].rows.back(); });
    absl::flat_hash_map<std::string, LaterSessions> byKey;
    for (const std::size_t index : lastFirst) {
        const JobWindow& session = windows[index];
        if (session.isWithdrawn)
            continue;
        LaterSessions& later = byKey[session.key];
        const TimeSpan span = spansInRun[index].value_or(session.spanning(m_run.windowLength()));
        // One that the run has too was closed, and a later session only overlaps it.
        const std::optional<std::size_t> into = spansInRun[index] ? std::nullopt : later.covering(span);
        if (!into) {
            later.add(span, index);
            continue;
        }
        m_mergedAway.insert(index);
        if (m_isDiscarding) {
            const auto& own = windows[*into].rows;
            std::vector<std::size_t>& rows = m_mergedPanes.try_emplace(*into, own.begin(), own.end()).first->second;
            rows.insert(rows.end(), session.rows.begin(), session.rows.end());
        }
    }
    for (auto& [window, rows] : m_mergedPanes)
        std::ranges::sort(rows);
}

std::span<const std::size_t> EarlierRows::resultRowsOf(std::size_t window) const {
    const auto merged = m_mergedPanes.find(window);
    return merged != m_mergedPanes.end() ? merged->second : m_lineup.windows()[window].resultRows(m_run.policy());
}

std::optional<WrongPane> EarlierRows::wrongPaneOf(std::size_t window) const {
    if (m_measures.empty() || m_firings[window].empty())
        return std::nullopt;
    const std::vector<FiringId>& firings = m_firings[window];
    const auto& rows = m_lineup.windows()[window].rows;
    const std::vector<bool>& withdraws = m_lineup.output().withdraws;
    const auto paneOf = [&](FiringId id) { return WindowValues{m_run.log.firings()[id].count, m_run.log.values(id)}; };
    if (std::ranges::count_if(rows, [&](std::size_t row) { return !withdraws[row]; }) != std::ssize(firings)) {
        // Panes that neither add up nor line up cannot be shown to be right.
        const bool needsEachPane = resultRowsOf(window).size() > 1 &&
                                   std::ranges::count(m_measures, Combination::None, &Measure::combination) > 0;
        return needsEachPane ? std::optional(WrongPane{paneOf(firings.back()), rows.back()}) : std::nullopt;
    }
    std::size_t fired = 0;
    for (const std::size_t& row : rows) {
        // A retraction repeats the result that it withdraws.
        fired += withdraws[row] ? 0U : 1U;
        const WindowValues pane = paneOf(firings[std::max<std::size_t>(fired, 1) - 1]);
        const auto differs = [&](const Measure& measure) {
            return measure.distance(m_run, pane, std::span(&row, 1)) > 0;
        };
        if (std::ranges::any_of(m_measures, differs))
            return WrongPane{pane, row};
    }
    return std::nullopt;
}

} // namespace tidemark
