#pragma once

#include "history/replay.h"
#include "model/shared_log.h"

#include <optional>
#include <vector>

namespace tidemark {

/// Counts a run's firings from 0.
using FiringId = std::int64_t;

struct NotableEvent {
    Seq seq;
    Timestamp time;
};

/// Everything that a run decided, kept for looking back. A copy is safe to read on another thread.
class DecisionLog : public RunObserver {
public:
    static constexpr FiringId kBlockSize = 256;

    DecisionLog(std::size_t aggregateCount, Seq recordsBefore)
        : m_aggregateCount(static_cast<std::int64_t>(aggregateCount)), m_recordsBefore(recordsBefore) {}

    void judged(Seq seq, const Event& event, Fate fate) override;
    void fired(Firing& firing) override;
    void watermarkMoved(const WatermarkStep& step) override;
    /// Forgets the records through `seq` and the firings before `firing`.
    void forget(Seq seq, FiringId firing);

    Fate fate(Seq seq) const { return m_fates[seq - 1 - m_recordsBefore]; }
    /// Dropped and partial events.
    const SharedLog<NotableEvent>& lostEvents() const { return m_lost; }
    const SharedLog<NotableEvent>& lateEvents() const { return m_late; }
    const SharedLog<NotableEvent>& rejectedRecords() const { return m_rejected; }

    FiringId firstFiring() const { return m_firstFiring; }
    const SharedLog<FiringFacts>& firings() const { return m_firings; }
    Cell value(FiringId firing, std::size_t aggregate) const {
        return m_values[firing * m_aggregateCount + static_cast<std::int64_t>(aggregate)];
    }
    std::vector<Cell> values(FiringId firing) const;
    /// The event times that each `kBlockSize` firings cover.
    const SharedLog<TimeSpan>& firingBlocks() const { return m_firingBlocks; }

    const SharedLog<WatermarkStep>& watermarkSteps() const { return m_steps; }
    /// The index after the last step taken by `position`.
    std::int64_t stepsBy(Position position) const;
    /// The watermark against which the record was judged, in event time.
    Timestamp watermarkBefore(Seq seq) const;
    /// The step that first brought the watermark to `value` or beyond.
    std::optional<WatermarkStep> stepReaching(Timestamp value) const;

private:
    std::int64_t m_aggregateCount;
    Seq m_recordsBefore;
    FiringId m_firstFiring = 0;
    SharedLog<Fate> m_fates;
    SharedLog<NotableEvent> m_lost;
    SharedLog<NotableEvent> m_late;
    SharedLog<NotableEvent> m_rejected;
    SharedLog<FiringFacts> m_firings;
    SharedLog<Cell> m_values;
    SharedLog<TimeSpan> m_firingBlocks;
    SharedLog<WatermarkStep> m_steps;
};

/// The index after the last of `events` up to record `seq`.
std::int64_t countThrough(const SharedLog<NotableEvent>& events, Seq seq);

/// The event times that a firing covers: its window, or for an endless one, its events.
TimeSpan extentOf(const FiringFacts& firing);

} // namespace tidemark
