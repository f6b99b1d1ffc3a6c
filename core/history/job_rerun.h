#pragma once

#include "history/job_log.h"
#include "history/run.h"

namespace tidemark {

/// Makes the run of an edited script from that of the script before it. Only the stages after the change are run, on
/// the rows and watermarks that the old log has for them. The others keep their logs and their states.
class JobRerun : private DecisionSink {
public:
    /// Whether it would spare any stage.
    static bool isPossible(const Run& old, const Scenario& edited);

    JobRerun(std::unique_ptr<Run> old, const Scenario& edited);

    /// Repeats about so many steps. True once it has come as far as the old run, or has failed.
    bool advance(std::int64_t steps);
    /// One of the stages has stopped the job, so what the old run did after that is of no use.
    bool hasFailed() const { return m_graph.stop().has_value(); }
    double share() const;

    /// The run of the edited script, once `advance` has finished without failing.
    std::unique_ptr<Run> finish();
    std::unique_ptr<Run> giveBack() { return std::move(m_old); }

private:
    StageObserver* stages() override { return m_log.get(); }
    void repeatRow(StageId stage);
    void repeatSignal();
    void endStep();
    Moment momentAt(Position position);

    std::unique_ptr<Run> m_old;
    Scenario m_scenario;
    std::vector<bool> m_isKept;
    std::shared_ptr<const JobLog> m_oldLog;
    std::shared_ptr<JobLog> m_log;
    StageGraph m_graph;
    /// The changed stages as they stood at each checkpoint of the old run so far.
    std::vector<StageGraph> m_checkpoints;

    // How far the old log has been read.
    std::int64_t m_entry = 0;
    std::int64_t m_signal = 0;
    std::vector<Seq> m_rows;
    Position m_position;

    PublishedWatermarks m_noWatermarks;
    std::vector<Seq> m_origins;
    Values m_values;
};

} // namespace tidemark
