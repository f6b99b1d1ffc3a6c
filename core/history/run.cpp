#include "history/run.h"

#include "history/job_log.h"
#include "model/text.h"

#include <algorithm>

namespace tidemark {
namespace {

/// Replaying this many records from a checkpoint takes a few milliseconds.
constexpr Seq kCheckpointSpacing = 65'536;
/// A large state is copied less often, so that checkpoints cost at most this much per record.
constexpr Seq kCheckpointBytesPerRecord = 32;

/// A run that works harder than this for each record gets its checkpoints by work, and not by records.
constexpr std::int64_t kEffortPerRecord = 8;

EngineOptions forLookingBack(EngineOptions options, const Scenario& scenario) {
    options.keepTotals = true;
    options.trackMembers = options.trackMembers || scenario.policy.job != nullptr;
    return options;
}

/// A job's records have their fates in the one log, and its rows in the other.
class BothLogs : public RunObserver {
public:
    BothLogs(DecisionLog& records, JobLog& rows) : m_records(records), m_rows(rows) {}

    void judged(Seq seq, const Event& event, Fate fate) override {
        m_records.judged(seq, event, fate);
        m_rows.noteRecord(seq);
    }
    void idleChanged(const IdleChange& change) override { m_records.idleChanged(change); }
    StageObserver* stages() override { return &m_rows; }

private:
    DecisionLog& m_records;
    JobLog& m_rows;
};

} // namespace

Run::Run(Scenario scenario, const Journal& journal, const EngineOptions& options)
    : m_scenario(std::move(scenario)), m_recordsMissed(journal.firstSeq() - 1),
      m_missedUntil(lastStartToReach(m_scenario.policy.window, journal.latestForgotten())),
      m_head(m_scenario, journal, forLookingBack(options, m_scenario)),
      m_log(m_scenario.policy.aggregates.size(), m_recordsMissed), m_checkpoints{m_head},
      m_nextCheckpoint(m_recordsMissed + checkpointSpacing()), m_isOutline(options.detailedKeys.has_value()) {
    if (m_scenario.policy.job)
        m_jobLog = std::make_shared<JobLog>(m_scenario.policy.job, m_recordsMissed);
    samplePartitions();
}

Run::Run(const Run&) = default;
Run::Run(Run&&) noexcept = default;
Run& Run::operator=(const Run&) = default;
Run& Run::operator=(Run&&) noexcept = default;
Run::~Run() = default;

bool Run::advanceTo(const Journal& journal, Position target, Seq limit) {
    bool done = false;
    while (!done && !hasStopped() && limit > 0) {
        const std::int64_t before = engine().effort();
        done = step(journal, target, std::min(limit, std::min(m_nextCheckpoint, m_nextSample) - head().seq));
        limit -= engine().effort() - before;
        if (head().seq >= m_nextSample)
            samplePartitions();
        keepCheckpoint();
    }
    indexFirings();
    return done || hasStopped();
}

JobLog& Run::ownJobLog() {
    if (m_jobLog.use_count() > 1)
        m_jobLog = std::make_shared<JobLog>(*m_jobLog);
    return *m_jobLog;
}

bool Run::step(const Journal& journal, Position target, Seq limit) {
    if (!m_jobLog)
        return m_head.advance(journal, target, m_log, limit);
    BothLogs logs(m_log, ownJobLog());
    return m_head.advance(journal, target, logs, limit);
}

void Run::samplePartitions() {
    constexpr Seq kLeastSpacing = 256;
    if (m_jobLog)
        ownJobLog().noteSizes(engine());
    const std::vector<PartitionState>& partitions = engine().partitions().partitions();
    PartitionSample& sample = m_partitionSamples.emplace_back(PartitionSample{head().seq});
    sample.watermarks.resize(partitions.size());
    std::ranges::transform(partitions, sample.watermarks.begin(), &PartitionState::watermark);
    m_nextSample = head().seq + kLeastSpacing * (1 + std::ssize(partitions) / 32);
}

void Run::keepCheckpoint() {
    const Replay& last = m_checkpoints.back();
    const Seq records = head().seq - last.position().seq;
    const std::int64_t worth = std::max(records, (engine().effort() - last.engine().effort()) / kEffortPerRecord);
    if (head().seq < m_nextCheckpoint && (worth == records || worth < kCheckpointSpacing))
        return;
    const bool isAffordable = worth * kCheckpointBytesPerRecord >= static_cast<Seq>(engine().footprint());
    // An outline is only ever looked at where it ends.
    if (!m_isOutline && (isAffordable || records >= m_scenario.maxHistory / 4))
        m_checkpoints.push_back(m_head);
    if (head().seq >= m_nextCheckpoint)
        m_nextCheckpoint += checkpointSpacing();
}

std::string Run::whyStopped() const {
    if (engine().hasStopped())
        return describeStop(engine());
    if (m_isCancelled)
        return fmt::format("the replay was cancelled at record {}. Change a setting, or undo, to run again",
                           engine().seq());
    return fmt::format("stopped at record {}: there are more than {} results to keep. Use fewer keys, windows or "
                       "triggers, or raise limits.max_results",
                       engine().seq(), formatCount(m_scenario.maxResults));
}

bool Run::isOverCap(const Journal& journal) const {
    // A live run would rather forget than stop.
    const FiringId results = m_log.firings().endIndex() - m_checkpoints.front().engine().counts().fired;
    return journal.lastSeq() - earliest().seq > m_scenario.maxHistory ||
           (m_jobLog &&
            engine().stages().effort() - m_checkpoints.front().engine().stages().effort() > m_scenario.maxHistory) ||
           (results > m_scenario.maxResults / 2 && m_scenario.isLive());
}

Seq Run::checkpointSpacing() const {
    // History is cut at checkpoints, so a small cap needs them closer together.
    return std::clamp<Seq>(m_scenario.maxHistory / 8, 1, kCheckpointSpacing);
}

void Run::indexFirings() {
    const auto listAhead = [this](FiringId steps) -> const std::vector<FiringId>* {
        const KeyId key = m_log.firings()[std::min(m_indexedFirings + steps, m_log.firings().endIndex() - 1)].key;
        return key < m_firingsByKey.size() ? &m_firingsByKey[key] : nullptr;
    };
    for (; m_indexedFirings < m_log.firings().endIndex(); ++m_indexedFirings) {
        fetchEarly(listAhead(16));
        if (const std::vector<FiringId>* list = listAhead(8))
            fetchEarly(list->data() + list->size());
        const KeyId key = m_log.firings()[m_indexedFirings].key;
        if (key >= m_firingsByKey.size())
            m_firingsByKey.resize(key + std::size_t{1});
        m_firingsByKey[key].push_back(m_indexedFirings);
    }
}

Engine& Run::engineAt(const Journal& journal, Position position) {
    if (position >= std::min(head(), journal.end()))
        return m_head.engine();
    auto checkpoint = std::ranges::upper_bound(m_checkpoints, position, {}, &Replay::position);
    if (checkpoint != m_checkpoints.begin())
        --checkpoint;
    if (!m_cursor || !m_cursor->isBefore(position) || m_cursor->position() < checkpoint->position())
        m_cursor = *checkpoint;
    m_cursor->engine().skipValues();
    RunObserver nobody;
    m_cursor->advance(journal, position, nobody);
    return m_cursor->engine();
}

void Run::trim(Journal& journal, Seq keepFrom) {
    const Position before = earliest();
    while (m_checkpoints.size() > 1 && isOverCap(journal) && m_checkpoints[1].position().seq <= keepFrom)
        m_checkpoints.pop_front();
    if (earliest() == before)
        return;
    const FiringId firstFiring = m_checkpoints.front().engine().counts().fired;
    journal.forgetThrough(earliest().seq);
    m_log.forget(earliest().seq, firstFiring);
    if (m_jobLog)
        ownJobLog().forgetBefore(earliest());
    while (m_partitionSamples.size() > 1 && m_partitionSamples[1].seq <= earliest().seq)
        m_partitionSamples.pop_front();
    for (std::vector<FiringId>& firings : m_firingsByKey)
        firings.erase(firings.begin(), std::ranges::lower_bound(firings, firstFiring));
}

std::vector<bool> Run::forgetIdleKeys() {
    if (m_jobLog)
        return {};
    const Engine& first = m_checkpoints.front().engine();
    const std::vector<KeyTally>& before = first.windows().keys();
    const std::vector<KeyTally>& now = engine().windows().keys();
    std::vector<bool> isIdle(now.size());
    for (KeyId key = 0; key < now.size(); ++key)
        isIdle[key] = now[key].events == (key < before.size() ? before[key].events : 0) && !first.needsKey(key);
    m_cursor.reset();
    const auto forgetIn = [&](Replay& replay) {
        for (KeyId key = 0; key < isIdle.size(); ++key) {
            if (isIdle[key])
                replay.engine().forgetKey(key);
        }
    };
    std::ranges::for_each(m_checkpoints, forgetIn);
    forgetIn(m_head);
    return isIdle;
}

const std::vector<FiringId>& Run::firingsOf(KeyId key) const {
    static const std::vector<FiringId> none;
    return key < m_firingsByKey.size() ? m_firingsByKey[key] : none;
}

} // namespace tidemark
