#pragma once

#include "formats/output/result_writer.h"
#include "history/replay.h"

namespace tidemark {

class Joiner;

/// Replays a journal into a writer: results with their joins, and the records that were lost or rejected.
class ResultPrinter : private RunObserver {
public:
    /// The scenario and the journal outlive it. `goesOn` can interrupt a join.
    ResultPrinter(const Scenario& scenario, const Journal& journal, const OutputOptions& output, std::ostream& out,
                  EngineOptions options = {}, std::function<bool()> goesOn = {});
    ~ResultPrinter() override;

    /// Prints at most `limit` more records' worth. True once it has caught up with the journal, or cannot go on.
    bool advance(Seq limit = Replay::kUnlimited) { return m_replay.advance(m_journal, m_journal.end(), *this, limit); }

    std::vector<bool> forgetIdleKeys() { return m_replay.engine().forgetIdleKeys(); }

    ResultWriter& writer() { return *m_writer; }
    const Engine& engine() const { return m_replay.engine(); }
    /// Where it was and why; empty if there has been none.
    const std::string& firstRejection() const { return m_firstRejection; }
    /// Those of the join. Each is returned once.
    std::vector<std::string> takeWarnings();

private:
    void fired(Firing& firing) override;
    void retracted(const Firing& firing, Timestamp at) override;
    void lost(const Loss& loss) override;
    void judged(Seq seq, const Event& event, Fate fate) override;

    const Scenario& m_scenario;
    const Journal& m_journal;
    std::unique_ptr<ResultWriter> m_writer;
    bool m_printsResults;
    bool m_printsLosses;
    Replay m_replay;
    std::unique_ptr<Joiner> m_joiner;
    std::string m_firstRejection;
};

} // namespace tidemark
