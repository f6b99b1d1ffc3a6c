#pragma once

#include "history/decision_log.h"
#include "history/replay.h"

#include <deque>
#include <optional>
#include <vector>

namespace tidemark {

class JobLog;

/// The watermark of each partition, just after a record. A picture starts from these, and not from the first record.
struct PartitionSample {
    Seq seq = 0;
    std::vector<Timestamp> watermarks;
};

/// One scenario folded over a journal, with the means to look at any moment of it.
class Run {
public:
    Run(Scenario scenario, const Journal& journal, const EngineOptions& options = {});
    // These are defined once, since they are dear to compile.
    Run(const Run&);
    Run(Run&&) noexcept;
    Run& operator=(const Run&);
    Run& operator=(Run&&) noexcept;
    ~Run();

    /// Does the work of about `limit` plain records. True once it has caught up with the journal, or has stopped.
    bool advance(const Journal& journal, Seq limit = Replay::kUnlimited) {
        return advanceTo(journal, journal.end(), limit);
    }

    bool advanceTo(const Journal& journal, Position target, Seq limit);

    /// It goes no further than it has come.
    void cancel() { m_isCancelled = true; }

    /// It was cancelled, or has met one of the scenario's limits.
    bool hasStopped() const {
        return m_isCancelled || engine().hasStopped() ||
               m_log.firings().endIndex() - m_log.firstFiring() > m_scenario.maxResults;
    }

    /// It has stopped where Flink would stop the job, and at no limit of Tidemark's.
    bool hasJobFailed() const { return engine().stages().stop() && !engine().stages().stop()->isLimit; }
    std::string whyStopped() const;

    /// The engine as it stood at `position`, which lies between `earliest()` and `head()`. Valid until the next call.
    Engine& engineAt(const Journal& journal, Position position);
    /// Forgets the oldest records, here and in the journal, while over `Scenario::maxHistory`, but none after
    /// `keepFrom`.
    void trim(Journal& journal, Seq keepFrom);
    /// Forgets the keys that have no retained event or window, and gives a flag for each key id that says whether it
    /// was one. The run must have caught up with its journal.
    std::vector<bool> forgetIdleKeys();

    const Scenario& scenario() const { return m_scenario; }
    const DecisionLog& log() const { return m_log; }
    /// Null unless it runs a job. It does not change while anyone else holds it.
    std::shared_ptr<const JobLog> jobLog() const { return m_jobLog; }
    const Engine& engine() const { return m_head.engine(); }
    Position earliest() const { return m_checkpoints.front().position(); }
    /// It lies beyond the end of the journal once an engine has run its last batches.
    Position head() const { return m_head.position(); }
    /// Ascending.
    const std::vector<FiringId>& firingsOf(KeyId key) const;
    /// Ascending. The first is not after the first retained record.
    const std::deque<PartitionSample>& partitionSamples() const { return m_partitionSamples; }
    /// The records before this run's first, if it replays a journal whose beginning was forgotten.
    Seq recordsMissed() const { return m_recordsMissed; }
    /// Windows that start after this have none of the missed records.
    Timestamp missedUntil() const { return m_missedUntil; }

private:
    friend class JobRerun;

    Seq checkpointSpacing() const;
    JobLog& ownJobLog();
    bool step(const Journal& journal, Position target, Seq limit);
    void keepCheckpoint();
    void samplePartitions();
    bool isOverCap(const Journal& journal) const;
    void indexFirings();

    Scenario m_scenario;
    Seq m_recordsMissed;
    Timestamp m_missedUntil;
    Replay m_head;
    DecisionLog m_log;
    std::shared_ptr<JobLog> m_jobLog;
    std::deque<Replay> m_checkpoints;
    Seq m_nextCheckpoint;
    std::deque<PartitionSample> m_partitionSamples;
    Seq m_nextSample = 0;
    std::optional<Replay> m_cursor;
    std::vector<std::vector<FiringId>> m_firingsByKey;
    FiringId m_indexedFirings = 0;
    bool m_isCancelled = false;
    bool m_isOutline;
};

} // namespace tidemark
