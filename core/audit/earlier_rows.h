#pragma once

#include "audit/lineup.h"

#include <absl/container/flat_hash_set.h>

namespace tidemark {

/// A row of the output that differs from the run's firing in its place.
struct WrongPane {
    WindowValues expected;
    std::size_t row = 0;
};

/// Makes sense of the rows that are not the last of their window: early results, discarding panes, retractions, and
/// sessions that merged into a later one. Windows go by their index in the lineup.
class EarlierRows {
public:
    /// `spansInRun` has the bounds of the run's window for each of the job's that has one.
    EarlierRows(const RunCopy& run, const Lineup& lineup, const std::vector<std::optional<TimeSpan>>& spansInRun);

    /// It is a session that a later one of the job covers.
    bool isMergedAway(std::size_t window) const { return m_mergedAway.contains(window); }
    /// With discarding panes, they include those of the sessions that merged into it.
    std::span<const std::size_t> resultRowsOf(std::size_t window) const;
    /// A real job's early results depend on its timing. So rows are compared one by one only if Tidemark wrote them,
    /// or where they are discarding panes that do not add up.
    std::optional<WrongPane> wrongPaneOf(std::size_t window) const;

private:
    void mergeSessions(const std::vector<std::optional<TimeSpan>>& spansInRun);

    const RunCopy& m_run;
    const Lineup& m_lineup;
    bool m_isDiscarding;
    /// Those that are compared row by row.
    std::vector<Measure> m_measures;
    /// For each window, the run's firings with just its bounds. It is empty if `m_measures` is.
    std::vector<std::vector<FiringId>> m_firings;
    absl::flat_hash_set<std::size_t> m_mergedAway;
    absl::flat_hash_map<std::size_t, std::vector<std::size_t>> m_mergedPanes;
};

} // namespace tidemark
