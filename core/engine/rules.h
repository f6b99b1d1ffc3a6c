#pragma once

#include "model/decision.h"
#include "model/names.h"
#include "model/scenario.h"

#include <span>

namespace tidemark {

/// How progress in event time is measured.
enum class ProgressRule {
    /// The watermark is the clock.
    Clock,
    /// The slowest partition sets one watermark.
    Partitions,
    /// Partitions are merged into subtasks, and those into one watermark.
    Subtasks,
    /// A batch uses the watermark that the batches before it have earned.
    Batches,
    /// Each task has its own watermark, which moves with each of its records.
    Tasks
};

/// When a window's result is emitted.
enum class EmissionRule { AtEnd, EachBatch, EachEvent };

/// What sets one engine apart from the others: how it measures progress, when it refuses an event, and when it emits a
/// result. Readers of a run ask here too, so each rule lives in one place.
class Rules {
public:
    Rules(const Policy& policy, const std::vector<InputSettings>& inputs);

    ProgressRule progress = ProgressRule::Partitions;

    /// A session is judged by the event's own time plus the gap, before any merging.
    bool judgesSessionsUnmerged = false;
    /// A session refuses an event only once the watermark is this far past its end.
    Duration sessionLeeway{};
    bool refusesBetweenWindows = false;

    EmissionRule emission = EmissionRule::AtEnd;
    /// A result first withdraws those that it replaces.
    bool retracts = false;
    /// Nothing is withdrawn if all of a session's events, the new one included, have the same time.
    bool updatesInstantSessions = false;
    /// At the end of the input, a counting window fires though it is not full.
    bool flushesCountingWindows = true;

    /// The partition, input or task whose watermark the record can raise; `kNoPartition` if it reaches none.
    /// `task` is that of its key.
    PartitionId partitionOf(const Event& event, TaskId task) const {
        const bool isHeard =
            event.kind == EventKind::Filtered ? m_hearsFiltered[event.input] : event.kind != EventKind::Rejected;
        if (!isHeard || progress == ProgressRule::Clock)
            return kNoPartition;
        return progress == ProgressRule::Batches ? event.input
               : progress == ProgressRule::Tasks ? task
                                                 : event.partition;
    }
    /// The instant of the batch that takes a record, if there are batches.
    std::optional<Timestamp> batchTaking(Timestamp arrival) const;
    /// Whether a filter that reads the time field runs after the watermark. Such a filter cannot keep a record from
    /// moving it.
    bool runsTimeFiltersLate() const { return progress == ProgressRule::Batches; }

    /// The watermark that a record proposes; minus infinity if it proposes none.
    Timestamp proposal(const Event& event, std::span<const Cell> cells) const {
        if (m_isExplicit)
            return plus(cells.back().time(), m_lead);
        const bool isTooFarAhead =
            m_maxFutureSkew > kZeroDuration && elapsed(event.arrival, event.time) > m_maxFutureSkew;
        return isTooFarAhead ? kMinusInfinity : minus(event.time, m_lag);
    }
    /// The lowest time that a record must carry to propose `watermark`.
    Timestamp timeToPropose(Timestamp watermark) const {
        return m_isExplicit ? minus(watermark, m_lead) : plus(watermark, m_lag);
    }
    /// The arrival times of the records that this step of the watermark was the first to take into account.
    TimeSpan arrivalsBehind(const WatermarkStep& step) const;

    /// Zero in processing time, whatever the scenario says.
    Duration lateness() const { return m_lateness; }
    /// The watermark at which the window's state is freed.
    Timestamp closingOf(const TimeSpan& window) const { return plus(window.end, m_lateness); }

    /// The name of one of the things whose progress is measured: a partition, an input or a task.
    std::string partitionLabel(PartitionId id, const Names& names) const;

private:
    Duration m_lateness{};
    bool m_isExplicit;
    Duration m_maxFutureSkew;
    /// How far the watermark is ahead of where the settings alone would put it.
    Duration m_lead{};
    /// How far it trails the newest event.
    Duration m_lag{};
    /// Between ticks, or between batches.
    Duration m_interval;
    bool m_isRepartitioned;
    std::vector<bool> m_hearsFiltered;
    std::vector<std::string> m_inputNames;
};

} // namespace tidemark
