#pragma once

#include "audit/agreement.h"
#include "audit/guesses.h"

#include <atomic>

namespace tidemark {

/// Guesses that have been tried.
struct Candidate {
    Guesses guesses;
    Agreement agreement;
};

/// Runs the records again under other settings, holds each run against the output, and keeps count of the cost.
/// Several threads may use it at once.
class Trials {
public:
    /// All three must outlive it.
    Trials(const RunCopy& run, const Lineup& lineup, const Progress& progress);

    const RunCopy& run() const { return m_run; }
    const Lineup& lineup() const { return m_lineup; }
    const InputSpan& input() const { return m_input; }
    /// That of the run itself.
    const Agreement& own() const { return m_own; }
    /// The scenario has chosen a real engine, and not Tidemark's own rules.
    bool namesEngine() const { return m_run.policy().engine.type != EngineType::Tidemark; }
    /// The values of the first input's partitions: those that are listed, and those that had a record.
    std::vector<std::string> partitions() const;

    /// The input is so long that only a few runs can be afforded.
    bool isDear() const { return m_budget < 200; }
    bool isSpent() const { return m_made >= m_budget; }
    /// It reports the progress. False if the user has cancelled.
    bool goesOn() const;

    /// The run's own if the guesses are not valid.
    Scenario scenarioWith(const Guesses& guesses) const;
    /// None if the guesses are not valid, or it was cancelled.
    std::optional<RunCopy> runWith(const Guesses& guesses);
    Agreement tryOut(const Guesses& guesses);
    Agreement judge(const RunCopy& trial) const;

private:
    const RunCopy& m_run;
    const Lineup& m_lineup;
    const Progress& m_progress;
    InputSpan m_input;
    Agreement m_own;
    /// How many runs it may make, and has made.
    Seq m_budget;
    std::atomic<Seq> m_made = 0;
};

} // namespace tidemark
