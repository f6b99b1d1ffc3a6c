#pragma once

#include "engine/stages/stage_flow.h"
#include "formats/output/job_writer.h"
#include "history/replay.h"

namespace tidemark {

/// Replays the journal of a job, and prints the rows that its sinks would get.
class JobPrinter : private RunObserver, private StageObserver {
public:
    /// The scenario and the journal outlive it.
    JobPrinter(const Scenario& scenario, const Journal& journal, const OutputOptions& output, std::ostream& out);

    /// Prints at most `limit` more records' worth. True once it has caught up with the journal, or cannot go on.
    bool advance(Seq limit = Replay::kUnlimited);
    /// Prints the counts of each stage, and the summary.
    void finish();

    const Engine& engine() const { return m_replay.engine(); }
    /// The last record taken, such as `orders, line 46`.
    const std::string& lastPlace() const { return m_lastPlace; }
    /// How many records their tables ignored as unreadable, and where the first was and why.
    std::int64_t skipped() const { return m_skipped; }
    const std::string& firstSkipped() const { return m_firstSkipped; }

private:
    StageObserver* stages() override { return this; }
    void written(StageId sink, RowKind kind, const Values& values, Millis at) override;
    void judged(Seq seq, const Event& event, Fate fate) override;
    std::string placeOf(Seq seq) const;

    const Scenario& m_scenario;
    const Journal& m_journal;
    RecordChoice m_choice;
    JobWriter m_writer;
    Replay m_replay;
    std::int64_t m_rows = 0;
    std::int64_t m_skipped = 0;
    std::string m_firstSkipped;
    std::string m_lastPlace;
};

} // namespace tidemark
