#include "engine/subtasks.h"

#include <charconv>

namespace tidemark {

Subtasks::Subtasks(const EngineSettings& engine, std::size_t inputCount)
    : m_perInput(static_cast<std::uint32_t>(engine.parallelism)), m_jumpsWhenIdle(engine.version >= FlinkVersion::V22),
      m_subtasks(traitsOf(engine.type).hasSubtasks ? m_perInput * inputCount : 1), m_seatedByInput(inputCount),
      m_lanes(engine.type == EngineType::FlinkSql ? m_perInput : size()) {
    for (SubtaskId id = 0; id < size(); ++id) {
        m_lanes[laneOf(id)].count(inletOf(id), kMinusInfinity);
        m_merged.count(laneOf(id), kMinusInfinity);
    }
}

Subtasks::Seat Subtasks::seat(PartitionId partition, InputId input, std::string_view value) {
    SubtaskId id = 0;
    if (size() > 1) {
        // A broker's partition is called like `orders/2`.
        value.remove_prefix(value.rfind('/') + 1);
        std::uint64_t number = 0;
        const auto [end, error] = std::from_chars(value.begin(), value.end(), number);
        const std::uint32_t place = m_seatedByInput[input]++;
        id = input * m_perInput +
             static_cast<SubtaskId>((error == std::errc() && end == value.end() ? number : place) % m_perInput);
    }
    m_subtasks[id].partitions.push_back(partition);
    return {id, static_cast<std::uint32_t>(m_subtasks[id].partitions.size() - 1)};
}

void Subtasks::endInput(InputId input) {
    for (SubtaskId id = 0; id < size(); ++id) {
        m_subtasks[id].hasEnded = m_subtasks[id].hasEnded || (inputOf(id) == input && size() > 1);
    }
    m_hasNews = true;
}

[[gnu::noinline]] Timestamp Subtasks::tick(Timestamp now) {
    for (SubtaskId id = 0; id < size(); ++id)
        act(id, now);

    m_hasNews = false;
    if (m_emptyIdleAt <= now)
        m_emptyIdleAt = kPlusInfinity;
    return m_merged.output();
}

void Subtasks::act(SubtaskId id, Timestamp now) {
    auto& [valve, partitions, hasEnded] = m_subtasks[id];
    Valve& lane = m_lanes[laneOf(id)];
    const std::size_t inlet = inletOf(id);
    if (hasEnded || (!partitions.empty() && valve.isEmpty())) {
        lane.remove(inlet);
        passOn(laneOf(id), lane.raiseToLowest());
        return;
    }
    // A subtask speaks only when its watermark rises, and nothing else ends its idleness.
    if (valve.isIdle() ? m_jumpsWhenIdle && valve.raiseToHighest() : valve.raiseToLowest()) {
        lane.hear(inlet, valve.output());
        passOn(laneOf(id), lane.raiseToLowest());
    }
    if (valve.isIdle() && lane.isActive(inlet) && (!partitions.empty() || now >= m_emptyIdleAt))
        passOn(laneOf(id), lane.letGo(inlet));
}

void Subtasks::passOn(std::size_t lane, bool hasRisen) {
    const Valve& valve = m_lanes[lane];
    if (valve.isEmpty())
        m_merged.remove(lane);
    else if (hasRisen || !valve.isIdle())
        m_merged.hear(lane, valve.output());
    if (hasRisen || valve.isEmpty())
        m_merged.raiseToLowest();
    if (valve.isIdle() && m_merged.isActive(lane))
        m_merged.letGo(lane);
}

Timestamp Subtasks::lowest() const {
    Timestamp lowest = kPlusInfinity;
    for (const Subtask& subtask : m_subtasks)
        lowest = std::min(lowest, subtask.valve.lowest());
    return lowest;
}

std::optional<PartitionId> Subtasks::slowest() const {
    std::optional<PartitionId> slowest;
    Timestamp lowest = kPlusInfinity;
    for (SubtaskId id = 0; id < size(); ++id) {
        const auto& [valve, partitions, hasEnded] = m_subtasks[id];
        if (valve.lowest() < lowest && (counts(id) || m_merged.lowest() == kPlusInfinity)) {
            lowest = valve.lowest();
            slowest = partitions[valve.slowest().value()];
        }
    }
    return slowest;
}

std::vector<SubtaskId> Subtasks::emptyOnes() const {
    std::vector<SubtaskId> found;
    for (SubtaskId id = 0; id < size(); ++id) {
        if (m_subtasks[id].partitions.empty() && !m_subtasks[id].hasEnded && counts(id))
            found.push_back(id);
    }
    return found;
}

} // namespace tidemark
