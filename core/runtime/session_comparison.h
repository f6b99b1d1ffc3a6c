#pragma once

#include "history/run_view.h"
#include "runtime/mirror_run.h"
#include "runtime/session_input.h"

namespace tidemark {

/// The scenario that a session may have pinned as A, and its run over the same records as the present one, B.
class SessionComparison {
public:
    /// The input outlives it.
    explicit SessionComparison(const SessionInput& input) : m_input(input) {}

    /// Pins the present scenario, or stops comparing.
    void setOn(bool isOn);
    /// Pins another scenario with the same sources, or none.
    void pin(const Scenario* scenario);
    /// Runs the pinned scenario again, after the journal's past has changed.
    void restart();
    /// Lets the pinned run catch up a little, and forget what lies before `keepFrom`. False if there was nothing to do.
    bool work(Seq keepFrom);

    bool isOn() const { return m_pinned != nullptr; }
    bool isBehind() const { return m_isBehind; }
    /// How often a run has been pinned or let go.
    std::int64_t changeCount() const { return m_changeCount; }
    /// The journal must not forget any record after this one.
    Seq neededFrom(Seq otherwise) const { return m_pinned ? std::min(otherwise, m_pinned->seq()) : otherwise; }
    /// The pinned run at a moment of the journal, if it has come that far.
    std::optional<RunView> viewAt(Position position, TimeBase base) const;

private:
    const SessionInput& m_input;
    std::unique_ptr<MirrorRun> m_pinned;
    bool m_isBehind = false;
    std::int64_t m_changeCount = 0;
};

} // namespace tidemark
