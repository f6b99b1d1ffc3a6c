#pragma once

#include "engine/stages/stage_graph.h"
#include "engine/watermark_tracker.h"

#include <variant>

namespace tidemark {

/// The way from the partitions to the stages, at one moment. Each of the classes below reads the partitions'
/// watermarks, and decides what is published and when.
struct Flow {
    WatermarkTracker& partitions;
    PublishedWatermarks& watermarks;
    StageGraph& stages;
    Moment moment;

    /// Moves the task's watermark, logs the step, and tells the windows.
    void publish(TaskId task, Timestamp value, WatermarkCause cause) const;
    /// The same for the only task, if `value` is higher than its watermark.
    void raiseTo(Timestamp value, WatermarkCause cause) const {
        if (value > watermarks.of())
            publish(0, value, cause);
    }
    Flow at(Timestamp instant) const {
        return {partitions, watermarks, stages, {instant, moment.seq, moment.sink, watermarks}};
    }
};

/// In processing time the watermark is the clock. The classes for event time derive from this one, and replace the
/// members in which they differ.
struct ClockProgress {
    /// The task whose watermark judges the event.
    static TaskId route(const Event& /*event*/) { return 0; }
    /// The record has been placed, and its partition has heard of it.
    static void afterRecord(PartitionId /*partition*/, const Flow& /*flow*/) {}

    /// The next instant at which something happens with no further record.
    static Timestamp nextInstant(const Flow& flow);
    /// The clock comes up to `time`, and nothing fires or closes on the way.
    static void passSilently(Timestamp time, const Flow& flow);
    static void runInstant(const Flow& flow) { passSilently(flow.moment.now, flow); }

    /// Partitions have stopped counting for good.
    static void afterLeaving(const Flow& /*flow*/) {}
    /// How far the clock runs on after the last input has ended at `now`.
    static Timestamp lastInstant(Timestamp now, const Rules& /*rules*/) { return now; }
};

/// The lowest watermark of the partitions is published, after each record or at ticks.
struct PartitionProgress : ClockProgress {
    static void afterRecord(PartitionId partition, const Flow& flow);
    static Timestamp nextInstant(const Flow& flow);
    static void passSilently(Timestamp time, const Flow& flow);
    static void runInstant(const Flow& flow);
    static void afterLeaving(const Flow& flow);
};

/// Flink's subtasks act at each tick. Without an interval, a tick follows each record.
struct SubtaskProgress : ClockProgress {
    static void afterRecord(PartitionId partition, const Flow& flow);
    static Timestamp nextInstant(const Flow& flow);
    static void passSilently(Timestamp /*time*/, const Flow& /*flow*/) {}
    static void runInstant(const Flow& flow);
    static void afterLeaving(const Flow& flow);
};

/// Spark's batches. Batch n emits by the watermark W(n), which comes from the batches before it, and refuses by
/// W(n − 1). That is the watermark which stood while its records arrived, so they can be judged as they come.
class BatchProgress : public ClockProgress {
public:
    void afterRecord(PartitionId /*partition*/, const Flow& /*flow*/) { m_hasRecords = true; }
    Timestamp nextInstant(const Flow& flow) const;
    static void passSilently(Timestamp /*time*/, const Flow& /*flow*/) {}
    void runInstant(const Flow& flow);

    /// The batch with the last records runs, and one more.
    static Timestamp lastInstant(Timestamp now, const Rules& rules) {
        return *rules.batchTaking(*rules.batchTaking(now));
    }

    /// The batch that will publish `watermark`, which the records so far have earned.
    Timestamp batchReaching(Timestamp watermark, Timestamp now, const Rules& rules) const {
        return m_nextWatermark >= watermark ? *rules.batchTaking(now) : lastInstant(now, rules);
    }

private:
    Timestamp m_nextWatermark = kMinusInfinity;
    bool m_hasRecords = false;
};

/// Kafka Streams' tasks. Each key belongs to one, and each task's watermark moves with its own records.
class TaskProgress : public ClockProgress {
public:
    /// A record whose key had already been seen in another partition.
    struct Stray {
        KeyId key;
        PartitionId first;
        PartitionId other;
    };

    explicit TaskProgress(const EngineSettings& settings);

    void useNames(const Names& names) { m_names = &names; }
    void forgetKey(KeyId key);
    TaskId route(const Event& event);
    static void afterRecord(PartitionId partition, const Flow& flow);
    Timestamp nextInstant(const Flow& flow) const;
    static void passSilently(Timestamp /*time*/, const Flow& /*flow*/) {}
    static void runInstant(const Flow& flow);

    const std::optional<Stray>& firstStray() const { return m_firstStray; }

private:
    /// Marks a key that has no task yet. It will belong to the first partition in which it appears.
    static constexpr TaskId kUnrouted = kNoTask - 1;
    static constexpr TaskId kUnseen = kNoTask - 2;

    TaskId taskByText(KeyId key) const;

    const Names* m_names = nullptr;
    std::uint32_t m_taskCount;
    std::vector<Timestamp> m_restarts;
    std::vector<TaskId> m_taskOfKey;
    std::optional<Stray> m_firstStray;
};

using AnyProgress = std::variant<PartitionProgress, SubtaskProgress, ClockProgress, BatchProgress, TaskProgress>;

/// The partition that Kafka's default partitioner gives a key.
std::uint32_t kafkaPartitionOf(std::string_view key, std::uint32_t partitions);

} // namespace tidemark
