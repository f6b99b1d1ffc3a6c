#pragma once

#include "engine/valve.h"
#include "model/event.h"
#include "model/policy.h"

#include <string_view>

namespace tidemark {

/// Counts through the subtasks of all inputs.
using SubtaskId = std::uint32_t;

/// What a subtask tells the stages after it. These happen in the order of the members.
struct SubtaskSpeech {
    bool wakes = false;
    bool rises = false;
    bool goesIdle = false;
    Timestamp watermark;
};

/// Flink's source subtasks. Each reads some partitions of one input. One valve merges those partitions into the
/// subtask's watermark, and another merges the subtasks into the one that is published. On their way they pass a
/// *lane*. In Flink SQL, a union gives the subtasks of one number, from all inputs, a lane with a valve of its own.
/// Otherwise each subtask has a lane to itself, which changes nothing.
///
/// An engine without subtasks has all its partitions in a single one, and never ticks.
class Subtasks {
public:
    /// Where a partition is read.
    struct Seat {
        SubtaskId subtask = 0;
        std::uint32_t inlet = 0;
    };

    Subtasks(const EngineSettings& engine, std::size_t inputCount);

    /// Partition p goes to subtask p mod N, counted from its table's first. One whose `value` is no number goes by its
    /// place among its input's.
    Seat seat(PartitionId partition, InputId input, std::string_view value);
    /// The valve of the partition's subtask. What is done to it shows at the next tick.
    Valve& valveAt(const Seat& seat) {
        m_hasNews = true;
        return m_subtasks[seat.subtask].valve;
    }
    /// From this tick on, a subtask of the input that has no partition is idle.
    void idleEmptyOnesAt(InputId input, Timestamp tick);
    void endInput(InputId input);
    /// Each subtask speaks in turn to the lanes. Returns the watermark to publish.
    Timestamp tick(Timestamp now);
    /// The same for a job, whose stages have the lanes. `listener` gets each subtask's id and what it says.
    template <typename Listener>
    void tick(Timestamp now, Listener listener) {
        for (SubtaskId id = 0; id < size(); ++id)
            listener(id, speak(id, now));
        finishTick(now);
    }
    SubtaskSpeech speak(SubtaskId id, Timestamp now);

    /// The next tick may change something.
    bool hasNews() const { return m_hasNews; }
    /// When the subtasks without a partition become idle; plus infinity if that is over, or never happens.
    Timestamp emptyIdleAt() const { return m_emptyIdleAt; }
    /// The lowest watermark of the active partitions; plus infinity if there is none.
    Timestamp lowest() const;
    /// The active partition with the lowest watermark, of the subtasks that count.
    std::optional<PartitionId> slowest() const;
    /// The subtasks that have never had a partition, and still hold the watermark at minus infinity.
    std::vector<SubtaskId> emptyOnes() const;

    std::size_t size() const { return m_subtasks.size(); }
    std::uint32_t perInput() const { return m_perInput; }
    InputId inputOf(SubtaskId subtask) const { return static_cast<InputId>(subtask / m_perInput); }
    /// Its number within its input, from 0, as Flink shows it.
    std::uint32_t numberOf(SubtaskId subtask) const { return subtask % m_perInput; }
    const std::vector<PartitionId>& partitionsOf(SubtaskId subtask) const { return m_subtasks[subtask].partitions; }
    Timestamp watermarkOf(SubtaskId subtask) const { return m_subtasks[subtask].valve.output(); }
    bool counts(SubtaskId subtask) const {
        return m_lanes[laneOf(subtask)].counts(inletOf(subtask)) && m_merged.counts(laneOf(subtask));
    }
    bool isActive(SubtaskId subtask) const { return m_lanes[laneOf(subtask)].isActive(inletOf(subtask)); }

private:
    struct Subtask {
        Valve valve;
        /// By inlet.
        std::vector<PartitionId> partitions;
        Timestamp emptyIdleAt = kPlusInfinity;
        bool hasEnded = false;
        /// It has said so.
        bool isIdle = false;
    };

    std::size_t laneOf(SubtaskId subtask) const { return subtask % m_lanes.size(); }
    std::size_t inletOf(SubtaskId subtask) const { return subtask / m_lanes.size(); }
    void act(SubtaskId id, Timestamp now);
    void finishTick(Timestamp now);
    /// Tells the last valve what has become of a lane.
    void passOn(std::size_t lane, bool hasRisen);

    std::uint32_t m_perInput;
    bool m_jumpsWhenIdle;
    std::vector<TableReading> m_tables;
    std::vector<Subtask> m_subtasks;
    std::vector<std::uint32_t> m_seatedByInput;
    std::vector<Valve> m_lanes;
    Valve m_merged;
    Timestamp m_emptyIdleAt = kPlusInfinity;
    bool m_hasNews = false;
};

} // namespace tidemark
