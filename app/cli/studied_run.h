#pragma once

#include "cli/scenario_options.h"
#include "history/run_view.h"

namespace tidemark {

/// A scenario read to its end and run, for a command to study. Beyond `limits.max_history`, the oldest records go.
class StudiedRun {
public:
    /// With `lastSeq`, it stops reading once that record has come. Errors are printed.
    static std::optional<StudiedRun> read(const LoadedScenario& loaded, std::optional<Seq> lastSeq = std::nullopt);

    const Journal& journal() const { return m_journal; }
    RunView viewAtEnd() { return {m_journal, m_run, m_journal.end()}; }
    RunView viewAfter(Seq seq) { return {m_journal, m_run, m_journal.after(seq)}; }
    /// Prints an error if the record is not there.
    bool checkHas(Seq seq) const;

private:
    StudiedRun(Journal journal, Run run) : m_journal(std::move(journal)), m_run(std::move(run)) {}

    Journal m_journal;
    Run m_run;
};

} // namespace tidemark
