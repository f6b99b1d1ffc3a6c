#pragma once

#include "engine/engine.h"
#include "formats/rows/job_reader.h"
#include "history/journal.h"

#include <limits>

namespace tidemark {

/// Hears the engine's decisions, and each record's fate once its step is over.
class RunObserver : public DecisionSink {
public:
    virtual void judged(Seq /*seq*/, const Event& /*event*/, Fate /*fate*/) {}
    /// So many records in a row were on time, which `judged` is not told.
    virtual void skimmed(std::size_t /*count*/) {}
};

/// An engine and its place in a journal: the one path by which records reach the engine. A copy is a checkpoint.
class Replay {
public:
    static constexpr Seq kUnlimited = std::numeric_limits<Seq>::max();

    /// Starts at the journal's first retained record. `options` says what the forgotten ones were aligned to.
    Replay(const Scenario& scenario, const Journal& journal, EngineOptions options = {});

    /// Goes towards `target` by at most `limit` records, and by fewer if they take much work, so that the time of a
    /// call is bounded. True once it is there, or cannot go on.
    bool advance(const Journal& journal, Position target, RunObserver& observer, Seq limit = kUnlimited);

    Position position() const { return {m_engine.seq(), m_engine.clock()}; }
    /// Whether `advance` can still stop exactly at `target`.
    bool isBefore(Position target) const { return position() <= target; }
    Engine& engine() { return m_engine; }
    const Engine& engine() const { return m_engine; }
    const JobReader& rows() const { return m_rows; }

private:
    bool mayGoOn() const { return m_engine.effort() < m_effortLimit && !m_engine.hasStopped(); }

    void applyMarks(const Journal& journal, Position reached, RunObserver& observer);
    void takeRecords(const Journal& journal, Seq last, RunObserver& observer);
    void takeRows(const Journal& journal, std::span<const Event> events, RunObserver& observer);

    Engine m_engine;
    JobReader m_rows;
    std::size_t m_nextMark = 0;
    std::int64_t m_effortLimit = kUnlimited;
};

} // namespace tidemark
