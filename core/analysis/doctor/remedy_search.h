#pragma once

#include "analysis/doctor/checks.h"

#include <map>

namespace tidemark {

/// What each check suspects of a run, in the order of `allKinds`. Groups of losses are left out.
using Suspicions = std::vector<std::vector<Suspicion>>;

Suspicions suspectAll(const RunCopy& run, const Progress& progress);

/// Whether an edit is of the out-of-orderness or the lateness.
inline bool isWait(const std::pair<std::string, std::string>& edit) {
    return edit.first == "allowed_lateness" || edit.first == "watermark.max_out_of_orderness";
}

/// Finds the remedy. It mends one cause after another, each on top of those before it, and then waits for the events
/// that are still lost. At last it takes back every change that the others make needless.
class RemedySearch {
public:
    /// The run and `progress` must outlive it.
    RemedySearch(const RunCopy& run, const Suspicions& suspicions, const Progress& progress);

    const Remedy& remedy() const { return m_remedy; }
    /// The run with its causes mended, before any longer wait.
    const RunCopy& withoutCauses() const { return m_withoutCauses ? *m_withoutCauses : m_run; }
    /// Gives the finding the part of the remedy that mends it, or all of the remedy if that part is not enough.
    void prescribe(const Kind& kind, Finding& finding);

private:
    using Edits = std::map<std::string, std::string>;
    /// A fix that was taken, and what for.
    struct Step {
        const Kind* kind;
        std::string subject;
        Fix fix;
    };

    const RunCopy& mended() const { return m_mended ? *m_mended : m_run; }
    /// What is suspected of `mended()`. It is worked out anew only after that has changed.
    const Suspicions& present();
    /// True if it has taken a fix.
    bool mendCauses();
    bool mend(const Kind& kind, const Suspicion& suspicion);
    bool harms(const Suspicion& suspicion, const Fix& fix, const RunCopy& trial) const;
    void waitForLosses();
    void preferWaitingAlone();
    void dropNeedlessEdits();
    bool isAsGood(const RunCopy& trial) const;
    bool stillHas(const Kind& kind, const std::string& subject, const RunCopy& trial) const;
    void take(Step step, RunCopy trial);
    /// The steps, as far as they are among `edits`.
    Fix fixOf(const Edits& edits) const;
    FixEffect effectOf(const RunCopy& trial);

    const RunCopy& m_run;

    const Progress& m_progress;
    std::vector<Step> m_steps;
    Edits m_edits;
    std::optional<RunCopy> m_mended;
    std::optional<RunCopy> m_withoutCauses;
    std::optional<Suspicions> m_present;
    /// The first step was tried alone, and did this.
    std::optional<std::pair<Fix, FixEffect>> m_first;
    /// The side of an effect that is without changes.
    std::optional<FixEffect> m_noEffect;
    Remedy m_remedy;
};

} // namespace tidemark
